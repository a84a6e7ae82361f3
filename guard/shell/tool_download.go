package shell

import (
	"path"
	"slices"
	"strings"
)

func (sh *shell) download(name string, l line) {
	sh.print(unknown + "\n")
	method := strings.ToUpper(l.last("-X --request --method", "GET"))
	sends := name == "curl" && l.has("-d --data --data-raw --data-binary --data-urlencode --json -F --form -T --upload-file") && !l.has("-G --get")
	if sends || l.has("--post-data --post-file --config") || name == "curl" && l.has("-K") || !among("GET HEAD OPTIONS", method) {
		sh.unreadable("it sends a change to a server")
	}
	dir := l.last("--output-dir", "")
	if name == "wget" {
		if dir = l.last("-P --directory-prefix", ""); l.has("-O --output-document --spider") {
			return
		}
		if l.has("-r --recursive -m --mirror -i --input-file") {
			sh.writeUnder(sh.under(dir, "."))
			return
		}
	} else {
		for _, file := range l.all("-o --output") {
			if file != "-" {
				sh.write(sh.under(dir, file))
			}
		}
		if !l.has("-O --remote-name --remote-name-all") {
			return
		}
	}
	for _, url := range slices.Concat(l.operands, l.all("--url")) {
		url, _, _ = strings.Cut(url, "?")
		file := baseName(url)
		if strings.HasSuffix(url, "/") || path.Ext(file) == "" && !strings.Contains(url, "/") {
			file = unknownName
		}
		sh.write(sh.under(dir, file))
	}
}
