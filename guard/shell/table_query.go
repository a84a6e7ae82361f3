package shell

// readingVerbs are the subcommands with which nearly every program that has them only reports.
const readingVerbs = "list ls show get status info view describe inspect search version whoami current which " +
	"logs history help"

// queries are the subcommands of a noun, such as "toolchain" in "rustup toolchain list".
var queries = []program{{names: readingVerbs}}

// listings are queries for a noun that lists when it stands alone.
var listings = []program{{names: "- " + readingVerbs}}

// launchers run a command in an environment that they set up.
var launchers = []program{
	{names: "direnv", does: runs, subs: []program{{names: "exec", does: wraps, skip: 1}, {names: "status version"}}},
	{names: "mise rtx", does: runs, chdir: "-C --cd", values: "-E --env -j --jobs", subs: []program{
		{names: "exec x", does: wrapsAfter, marker: "--", script: "-c --command"},
		{names: "ls list current which where version ls-remote latest outdated doctor dr env e bin-paths registry " +
			"search tool help"},
		{names: "tasks", does: runs, subs: []program{{names: "- ls list info deps"}}},
		{names: "settings config cfg plugins alias tool-alias backends", does: runs, subs: listings},
	}},
	{names: "asdf rbenv pyenv nodenv goenv jenv fnm nvm volta sdk", does: runs, subs: []program{
		{names: "exec x", does: wraps, values: "--using"},
		{names: "ls list current which where whence version versions ls-remote list-remote latest info root prefix"},
		{names: "plugin", does: runs, subs: queries},
	}},
	{names: "nix", does: runs, subs: []program{
		{names: "develop shell", does: wrapsAfter, marker: "-c --command"},
		{names: "search path-info why-depends log"},
		{names: "profile registry config derivation", does: runs, subs: queries},
	}},
	{names: "nix-shell", does: wrapsAfter, script: "--run --command"},
	{names: "guix flox op doppler infisical aws-vault", does: wrapsAfter, marker: "--"},
	{names: "devbox devenv pixi", does: runs, values: "-e --environment --manifest-path --config", subs: []program{
		{names: "run r shell exec", does: runsTask, values: "-c -s --spec --env --env-file"},
		{names: "list ls info search tree version"},
		{names: "task", does: runs, subs: queries},
	}},
	{names: "rustup", does: runs, subs: []program{
		{names: "run", does: wraps, skip: 1},
		{names: "- show which check help"},
		{names: "toolchain target component override", does: runs, subs: queries},
		{names: "default", does: runs, subs: []program{{names: "-"}}},
	}},
	{names: "corepack with-contenv proxychains proxychains4 torsocks", does: wraps},
	{names: "dotenvx", does: wrapsAfter, marker: "--"},
	{names: "envdir chpst setarch envchain", does: wraps, skip: 1},
}

// services are the clients of servers and of the machine's own services. Their rows say which subcommands only read.
var services = []program{
	{names: "tmux", does: runs, values: "-L -S -f", subs: []program{
		{
			names: "ls list-sessions lsw list-windows lsp list-panes lsc list-clients lsb list-buffers lsk list-keys " +
				"lscm list-commands has has-session show show-options showw show-window-options showenv " +
				"show-environment showb show-buffer show-hooks info display display-message capturep capture-pane",
			does: special,
		},
	}},
	{names: "jj", does: runs, subs: []program{
		{names: "log status st show root"},
		{names: "diff", does: runs, when: "--tool"},
		{names: "bookmark file op config", does: runs, subs: []program{{names: "list show log get"}}},
	}},
	{names: "screen", does: runs, words: true, unless: "-ls -list -v"},
	{names: "zellij", does: runs, subs: []program{{names: "ls list-sessions list-aliases"}}},
	{names: "aws", does: special, values: "--profile --region --output --endpoint-url --query --color"},
	{
		names: "gcloud az doctl hcloud flyctl fly vercel netlify wrangler heroku railway supabase firebase " +
			"pulumi argocd flux kind k3d minikube colima orb limactl multipass vagrant tailscale pm2 ollama " +
			"simctl gsutil workmux",
		does:   queriesByVerb,
		values: "--project --profile --context --account --subscription -a --app",
	},
	{names: "bd", does: runs, values: "--db --actor", subs: []program{
		{names: readingVerbs + " ready blocked stats count stale where", outputs: "-o --output"},
		{names: "dep label epic config comments", does: runs, subs: []program{{names: "list tree cycles status get"}}},
	}},
	{names: "systemd-analyze loginctl timedatectl hostnamectl resolvectl networkctl", does: runs, subs: listings},
	{names: "dmesg", does: runs, when: "-c -C --clear --read-clear -n -D -E"},
	{names: "nvidia-smi", does: runs, words: true, subs: []program{{names: "-", outputs: "-f --filename"}}},
	{names: "redis-cli", does: runs, values: "-h -p -n -a -u", subs: []program{
		{names: "ping info get keys scan ttl type exists dbsize hgetall PING INFO GET KEYS SCAN TTL TYPE EXISTS " +
			"DBSIZE HGETALL"},
	}},
	{names: "pg_isready commitlint"},
	{names: "mount", does: runs, subs: []program{{names: "-", does: runs, when: "-a --all"}}},
	{names: "nc", does: runs, unless: "-z"},
}

// macTools come with macOS or with Xcode.
var macTools = []program{
	{names: "arch", does: wraps, words: true, values: "-arch -e -d"},
	{names: "xcrun", does: wraps, words: true, values: "-sdk -toolchain", unless: "-f --find -find"},
	{names: "sandbox-exec", does: wraps, values: "-f -n -p -D"},
	{names: "taskpolicy", does: wraps, values: "-c -d -g -t -l -p"},
	{names: "lockf", does: wraps, values: "-t", skip: 1},
	{names: "plutil", does: special, words: true, values: "-convert -e -o -expect -create"},
	{names: "PlistBuddy", does: special, values: "-c"},
	{names: "defaults", does: runs, words: true, values: "-host", subs: []program{
		{names: "read read-type domains find help"},
		{names: "write delete rename import", does: special},
		{names: "export", does: writesSecond},
	}},
	{names: "sips", does: special, values: "-g --getProperty", outputs: "-o --out"},
	{names: "textutil", does: runs, words: true, outputs: "-output", unless: "-info -stdout"},
	{names: "codesign", does: writesLast, when: "-s --sign --remove-signature", values: "-s --sign"},
	{names: "install_name_tool SetFile afconvert screencapture", does: writesLast, words: true},
	{names: "mkfile", does: writes, skip: 1},
	{names: "dot_clean", does: writesInDir},
	{names: "lipo", words: true, outputs: "-o -output"},
	{names: "iconutil osacompile", does: runs, outputs: "-o --output"},
	{names: "hdiutil", does: runs, words: true, subs: []program{
		{names: "info imageinfo verify"},
		{names: "create", does: writesLast, values: "-srcfolder -volname -format -size -fs -type"},
		{names: "convert makehybrid", outputs: "-o"},
	}},
	{names: "log", does: runs, subs: []program{{names: "show stream stats help"}}},
	{names: "diskutil", does: runs, subs: []program{{names: "list info"}, {names: "apfs", does: runs, subs: queries}}},
	{names: "xcodebuild", does: runs, words: true, unless: "-list -version -showsdks -showBuildSettings"},
	{names: "xcode-select", does: runs, unless: "-p --print-path -v"},
	{names: "pmset", does: runs, unless: "-g"},
	{names: "scutil", does: runs, unless: "--get --dns --proxy --nwi"},
	{names: "pkgutil", does: runs, unless: "--pkgs --files --pkg-info --file-info --check-signature"},
	{names: "csrutil fdesetup tmutil", does: runs, subs: queries},
	{names: "security", does: runs, subs: []program{{names: "find-identity find-certificate"}}},
	{names: "system_profiler ioreg vm_stat GetFileInfo afinfo dwarfdump"},
}
