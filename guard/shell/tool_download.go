package shell

import (
	"path"
	"slices"
	"strings"
)

// download runs curl and wget. It notes the files that they save, and a request that may change something.
func (sh *shell) download(name string, l commandLine) {
	sh.print(unknown + "\n")
	if maySendChange(name, l) {
		sh.send()
	}
	dir := l.last("--output-dir", "")
	if name == "wget" {
		dir = l.last("-P --directory-prefix", "")
		if l.has("-O --output-document --spider") {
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
	// Each file is named after its address.
	for _, url := range slices.Concat(l.operands, l.all("--url")) {
		url, _, _ = strings.Cut(url, "?")
		file := baseName(url)
		isOnlyHost := path.Ext(file) == "" && !strings.Contains(url, "/")
		if strings.HasSuffix(url, "/") || isOnlyHost {
			file = unknownName
		}
		sh.write(sh.under(dir, file))
	}
}

// maySendChange says whether a request may be more than a read. A settings file can make it anything.
func maySendChange(name string, l commandLine) bool {
	const curlBody = "-d --data --data-raw --data-binary --data-urlencode --json -F --form -T --upload-file"
	curlSendsBody := name == "curl" && l.has(curlBody) && !l.has("-G --get")
	sendsBody := curlSendsBody || l.has("--post-data --post-file")
	readsSettings := l.has("--config") || name == "curl" && l.has("-K")
	method := strings.ToUpper(l.last("-X --request --method", "GET"))
	return sendsBody || readsSettings || !inList("GET HEAD OPTIONS", method)
}
