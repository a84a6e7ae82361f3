package detect

import (
	"bytes"
	"encoding/json"
	"path"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/goccy/go-yaml"
	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

// document reads a file of YAML, TOML or JSON with comments. It is empty if the file is missing or invalid.
// These files allow a string, a list or a table for most keys, which gjson reads alike.
func (f folder) document(name string) gjson.Result {
	text := []byte(f.read(name))
	if len(text) == 0 || strings.Count(string(text), "[")+strings.Count(string(text), "{") > 10_000 {
		return gjson.Result{} // the parsers recurse
	}
	var err error
	switch path.Ext(name) {
	case ".yml", ".yaml":
		// The parser stumbles on blank lines after a last value of several lines.
		text, err = yaml.YAMLToJSON(append(bytes.TrimRight(text, " \n"), '\n'))
	case ".toml":
		text, err = tomlToJSON(text)
	default:
		text, err = hujson.Standardize(text)
	}
	if err != nil {
		f.unreadable = append(f.unreadable, f.path(name))
		return gjson.Result{}
	}
	return gjson.ParseBytes(text)
}

func tomlToJSON(text []byte) ([]byte, error) {
	var table map[string]any
	if err := toml.Unmarshal(text, &table); err != nil {
		return nil, err
	}
	return json.Marshal(table)
}

// texts lists the strings of a value that is one, or a list of them.
func texts(value gjson.Result) []string {
	var all []string
	for _, item := range value.Array() {
		if item.Type == gjson.String || item.Type == gjson.Number {
			all = append(all, item.String())
		}
	}
	return all
}

// lines joins them as a script.
func lines(value gjson.Result) string { return strings.Join(texts(value), "\n") + "\n" }
