#!/bin/sh
# Starts this platform's binary without Node.js, for shared hooks in a clone where "turngate install" has not run.
case $(uname -s) in
Darwin*) system=darwin ;;
Linux*) system=linux ;;
*) system=win32 ;;
esac
here=${0%/*}

# Package managers install only the package for their own processor: beside this one, below it, or at the top.
for modules in "$here/.." "$here/node_modules" "${here%/*}"; do
	for binary in "$modules/turngate-$system"-*/bin/turngate*; do
		if [ -x "$binary" ]; then
			exec "$binary" "$@"
		fi
	done
done
echo "turngate: the package for this platform is not installed; install again, with optional dependencies" >&2
exit 3
