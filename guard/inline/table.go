package inline

// A role is what something in the tables is, or does when it is called.
type role uint8

const (
	plain role = iota // changes nothing, and gives nothing that is followed

	safeModule     // its members are judged as those of any object
	environment    // holds the variables
	holdsArguments // of the script
	holdsOwnDir    // the script's
	isParent       // of the path whose attribute it is
	givesSame      // text or items as its argument has
	givesPairs     // of a table
	givesNumbered  // items, as enumerate does
	givesParent
	givesAbsolute
	givesHome
	givesVariable
	givesBunFile
	expandsHome
	joins      // paths, of which an absolute one starts anew
	makesPath  // joins, and is a class whose methods could be called on any path
	appends    // joins paths whatever they start with
	joinsItems // with a separator
	formats
	globs
	listsPaths // in a folder
	visits     // each item of a list with a function

	// The rest can change files, or lead to something that can.
	module    // only its members in the table are known
	loads     // a module
	opens     // a file in a mode
	readsFile // unless its options hold a flag
	replaces
	duplicates
	linksTo // makes its first path a link to the second
	changesDir

	// These are in the order of the Ops.
	writes
	removes
	makesDir
	moves
	copies
	copiesTree
	links
)

func (r role) isPowerful() bool { return r >= module }

// A row gives a role to names. Their prefix is a module's name and a dot, or just a dot for a method of any object.
type row struct {
	prefix, names string
	role          role
	sameAs        string // the module that they are another name for
}

// A dialect holds the names that are known in one language.
type dialect struct {
	rows      []row
	builtins  string // the prefix of the rows that need no import
	globals   string
	forbidden string // names that are a doubt even where the script has its own
}

var dialects = [...]dialect{
	Python: {
		rows:      pythonRows,
		builtins:  "builtins.",
		globals:   pythonGlobals,
		forbidden: "exec eval compile getattr setattr globals locals vars breakpoint help __import__ __builtins__",
	},
	JavaScript: {
		rows:    javaScriptRows,
		globals: javaScriptGlobals,
		forbidden: "eval Function globalThis global this child_process vm fetch constructor __proto__ " +
			"getPrototypeOf getOwnPropertyDescriptor getOwnPropertyDescriptors caller chmod chown utimes",
	},
}

var pythonRows = []row{
	{names: "os sys shutil io codecs gzip bz2 lzma zipfile tarfile", role: module},
	{names: pythonModules, role: safeModule},
	{names: "builtins.open io.open codecs.open gzip.open bz2.open lzma.open .open", role: opens},
	{names: "zipfile.ZipFile tarfile.open", role: opens},
	{prefix: "builtins.", names: "str list tuple set sorted reversed", role: givesSame},
	{prefix: "sys.", names: "stdin stdout stderr exit version version_info platform executable maxsize prefix"},
	{prefix: "os.", names: "listdir scandir walk stat lstat access readlink getpid cpu_count sep linesep name"},
	{names: "io.StringIO io.BytesIO io.TextIOWrapper gzip.decompress codecs.decode shutil.which shutil.disk_usage"},
	{names: "sys.argv", role: holdsArguments},
	{names: "os.environ", role: environment},
	{names: "os.getenv os.environ.get", role: givesVariable},
	{names: "os.chdir", role: changesDir},
	{names: "os.chmod os.chown os.utime os.truncate .write_text .write_bytes .touch .chmod", role: writes},
	{names: "os.remove os.unlink os.rmdir os.removedirs shutil.rmtree .unlink .rmdir", role: removes},
	{names: "os.mkdir os.makedirs .mkdir", role: makesDir},
	{names: "os.rename os.renames os.replace shutil.move .rename", role: moves},
	{prefix: "shutil.", names: "copy copy2 copyfile", role: copies},
	{names: "shutil.copytree", role: copiesTree},
	{names: "os.symlink os.link", role: links},
	{names: ".symlink_to .hardlink_to", role: linksTo},
	{names: ".replace", role: replaces},
	{names: ".copy", role: duplicates},
	{prefix: "pathlib.", names: "Path PosixPath PurePath", role: makesPath, sameAs: "pathlib.Path"},
	{names: "os.path.join os.path.normpath .joinpath", role: joins},
	{names: "os.getcwd os.path.abspath os.path.realpath pathlib.Path.cwd .resolve .absolute", role: givesAbsolute},
	{names: "os.path.dirname", role: givesParent},
	{names: "os.path.expanduser .expanduser", role: expandsHome},
	{names: "pathlib.Path.home", role: givesHome},
	{names: "glob.glob glob.iglob .glob", role: globs},
	{names: ".iterdir .rglob", role: listsPaths},
	{names: ".parent", role: isParent},
	{names: "builtins.enumerate", role: givesNumbered},
	{names: ".items", role: givesPairs},
	{names: ".join", role: joinsItems},
	{names: ".format", role: formats},
	{prefix: ".", names: pythonAttributes},
}

// javaScriptRows hold Node's modules, which are also global names in an inline script. A "Sync" is left out.
var javaScriptRows = []row{
	{names: "fs process Bun Deno", role: module},
	{names: "fs.promises fs.default", role: module, sameAs: "fs"},
	{names: "path os util assert crypto url readline zlib querystring Object yaml js-yaml", role: safeModule},
	{names: "require import", role: loads},
	{prefix: "fs.", names: "exists readdir stat lstat access realpath readlink constants read write close glob"},
	{
		prefix: "process.",
		names:  "stdin stdout stderr exit exitCode version versions platform arch pid hrtime memoryUsage execPath",
	},
	{names: "require.resolve Bun.version Bun.stdin Bun.sleep Deno.readTextFile Deno.readFile Deno.readDir"},
	{prefix: "BunFile.", names: "text json exists size bytes arrayBuffer"},
	{names: "Bun.file", role: givesBunFile},
	{names: "fs.readFile fs.createReadStream", role: readsFile},
	{names: "fs.open", role: opens},
	{prefix: "fs.", names: "writeFile appendFile createWriteStream truncate chmod chown utimes", role: writes},
	{names: "Bun.write Deno.writeTextFile Deno.writeFile", role: writes},
	{names: "fs.rm fs.rmdir fs.unlink Deno.remove", role: removes},
	{names: "fs.mkdir Deno.mkdir", role: makesDir},
	{names: "fs.rename Deno.rename", role: moves},
	{names: "fs.copyFile Deno.copyFile", role: copies},
	{names: "fs.cp", role: copiesTree},
	{names: "fs.symlink fs.link", role: links},
	{names: "process.argv", role: holdsArguments},
	{names: "__dirname", role: holdsOwnDir},
	{names: "process.env", role: environment},
	{names: "process.chdir", role: changesDir},
	{names: "process.cwd path.resolve", role: givesAbsolute},
	{names: "path.join", role: appends},
	{names: "path.dirname", role: givesParent},
	{names: "os.homedir", role: givesHome},
	{names: "String", role: givesSame},
	{names: "Object.entries", role: givesPairs},
	{names: ".join", role: joinsItems},
	{names: ".forEach .map", role: visits},
}

const (
	// pythonModules have no attribute in pythonAttributes that changes a file.
	pythonModules = "json re math collections itertools functools operator string textwrap datetime time csv " +
		"hashlib base64 binascii struct statistics decimal fractions random uuid difflib pprint ast " +
		"unicodedata html fnmatch shlex glob pathlib tomllib tomli yaml configparser platform zlib " +
		"copy heapq bisect calendar typing secrets hmac ipaddress urllib urllib.parse os.path " +
		"traceback xml xml.etree xml.etree.ElementTree"
	// pythonAttributes change no file, on whichever object they are. An open file was judged when it was opened.
	pythonAttributes = "__name__ read readline readlines write writelines close flush seek tell buffer reconfigure " +
		"getvalue closed encoding strip lstrip rstrip split rsplit splitlines partition rpartition " +
		"startswith endswith lower upper title capitalize casefold find rfind index rindex count " +
		"encode decode zfill ljust rjust center expandtabs removeprefix removesuffix isdigit isalpha " +
		"isalnum isspace isupper islower isnumeric isascii isidentifier translate maketrans hex " +
		"fromhex to_bytes from_bytes bit_length append extend insert pop remove clear sort reverse " +
		"get keys values update setdefault fromkeys add discard union intersection difference " +
		"symmetric_difference issubset issuperset isdisjoint popleft appendleft most_common elements " +
		"total Counter defaultdict OrderedDict deque namedtuple load loads dump dumps JSONDecodeError " +
		"JSONDecoder raw_decode msg pos lineno colno args errno safe_load safe_load_all safe_dump " +
		"SafeLoader YAMLError TOMLDecodeError reader writer DictReader DictWriter writerow writerows " +
		"writeheader fieldnames ConfigParser sections compile match fullmatch search findall finditer " +
		"sub subn escape unescape group groups groupdict start end span pattern error I M S X " +
		"IGNORECASE MULTILINE DOTALL VERBOSE read_text read_bytes exists is_file is_dir is_symlink " +
		"is_absolute name stem suffix suffixes parts parents relative_to with_name with_suffix " +
		"as_posix stat lstat st_size st_mtime st_mode path basename splitext isfile isdir islink " +
		"isabs getsize getmtime relpath normpath sep fnmatch sqrt ceil floor log log2 log10 exp pow " +
		"pi e inf nan sin cos tan atan2 radians degrees hypot gcd comb factorial isclose isnan prod " +
		"mean median stdev variance quantiles Decimal Fraction random randint choice sample shuffle " +
		"seed uuid4 token_hex token_urlsafe chain from_iterable islice groupby product permutations " +
		"combinations accumulate zip_longest pairwise reduce itemgetter deepcopy nlargest nsmallest " +
		"heappush heappop datetime date time timedelta timezone utc UTC now utcnow today " +
		"fromtimestamp utcfromtimestamp fromisoformat isoformat strftime strptime timestamp " +
		"astimezone total_seconds year month day hour minute second days seconds weekday sleep " +
		"perf_counter monotonic md5 sha1 sha256 sha512 digest hexdigest b64decode b64encode " +
		"urlsafe_b64decode urlsafe_b64encode hexlify unhexlify pack unpack unpack_from calcsize crc32 " +
		"compress decompress dedent indent fill wrap shorten pprint pformat unified_diff ndiff " +
		"SequenceMatcher ratio normalize category ascii_letters ascii_lowercase digits urlparse " +
		"urlsplit urlencode parse_qs quote unquote scheme netloc hostname query parse walk " +
		"literal_eval unparse get_docstring body id attr func value names module end_lineno " +
		"FunctionDef AsyncFunctionDef ClassDef Import ImportFrom Call Name Attribute Assign Constant " +
		"system machine python_version print_exc major minor __version__ namelist " +
		"infolist getnames filename file_size etree ElementTree getroot iter findtext fromstring tag text " +
		"attrib localtime gmtime ctime subtract is_integer is_relative_to commonpath commonprefix"
	// pythonGlobals are the keywords and the built-in names that change no file.
	pythonGlobals = "and or not in is if else return pass break continue raise assert del yield from True False " +
		"None __name__ print len range zip map filter sum min max abs round any all int " +
		"float bool bytes bytearray dict frozenset type isinstance hasattr callable repr ascii format " +
		"chr ord hex oct bin pow divmod iter next slice hash id dir input exit quit object Exception " +
		"BaseException ValueError KeyError IndexError TypeError AttributeError OSError IOError " +
		"FileNotFoundError PermissionError RuntimeError AssertionError StopIteration SystemExit " +
		"SyntaxError ImportError UnicodeDecodeError ZeroDivisionError KeyboardInterrupt"
	// javaScriptGlobals are the keywords and the built-in names that change no file.
	javaScriptGlobals = "if else return break continue throw new typeof instanceof in of void delete switch case " +
		"default true false null undefined NaN Infinity as any string number console JSON Math Number " +
		"Boolean Array Map Set Date RegExp Promise Symbol BigInt Intl Error TypeError Buffer " +
		"Uint8Array TextDecoder TextEncoder URL URLSearchParams parseInt parseFloat isNaN isFinite " +
		"encodeURIComponent decodeURIComponent atob btoa structuredClone setTimeout clearTimeout " +
		"performance"
)
