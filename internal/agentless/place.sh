# Makes the program's folder below $base, and describes it. Each line starts with what it tells.
[ "$(uname -s)" = Linux ] || { echo "the host runs $(uname -s), and the minion program needs Linux" >&2; exit 1; }
uid=$(id -u)
if [ -z "$base" ]; then
	[ "$uid" = 0 ] && base=/var/lib || base=$HOME/.cache
fi
dir=$base/brine-ssh-$uid
(umask 077 && mkdir -p -- "$dir") || { echo "name a folder for the program in the roster's thin_dir" >&2; exit 1; }
dir=$(CDPATH='' cd -P -- "$dir" && pwd)
echo "machine $(uname -m)"
echo "uid $uid"
set -- /
above=$dir
while [ -n "$above" ]; do
	set -- "$above" "$@"
	above=${above%/*}
done
stat -c 'folder %u %a %n' -- "$@"
echo "dir $dir"
if [ -f "$dir/minion" ] && [ -x "$dir/minion" ]; then
	echo "hash $(sha256sum <"$dir/minion")"
fi
