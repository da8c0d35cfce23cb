# Takes $size bytes with the SHA-256 $hash as the program in $dir.
(
	umask 077
	part=$dir/part.$$
	trap 'rm -f "$part"' EXIT
	trap 'exit 1' HUP PIPE TERM
	head -c "$size" >"$part"
	[ "$(sha256sum <"$part")" = "$hash  -" ] || { echo "the copy does not have the program's hash" >&2; exit 1; }
	chmod 700 "$part"
	mv -f "$part" "$dir/minion"
)
