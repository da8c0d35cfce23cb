package tooltest

// Wheels is a script that fills /srv/wheels: Demo-Pkg 1.0, 1.5 and 2.0, which needs base
// and whose extra "more" needs plugin, and base and plugin 1.0. On has pip look there alone.
const Wheels = `
wheel() {
  info=/tmp/wheel-$1-$2/$1-$2.dist-info
  mkdir -p $info /srv/wheels
  printf "Metadata-Version: 2.1\nName: $(echo $1 | tr _ -)\nVersion: $2\n$3" >$info/METADATA
  printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n' >$info/WHEEL
  echo "$1.py,," >$info/RECORD; touch $info/../$1.py
  (cd $info/.. && python3 -m zipfile -c /srv/wheels/$1-$2-py3-none-any.whl ./*)
}
for version in 1.0 1.5 2.0; do
  wheel Demo_Pkg $version 'Requires-Dist: base\nRequires-Dist: old; python_version < "3"\nProvides-Extra: more\nRequires-Dist: plugin; extra == "more"\n'
done
wheel base 1.0; wheel plugin 1.0
`
