package pack_test

import (
	"bytes"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/vmihailenco/msgpack/v5"
	"pgregory.net/rapid"

	"brine/internal/pack"
	"brine/internal/value"
	"brine/internal/valuetest"
)

func unpacksTo(t rapid.TB, packed pack.Value, want value.Value) {
	t.Helper()
	if got, err := packed.Unpack(); err != nil || value.Repr(got) != value.Repr(want) {
		t.Fatalf("% .40x unpacks to %s, %v; want %s", []byte(packed), value.Repr(got), err, value.Repr(want))
	}
}

func TestValuesComeBackInsideAMessage(t *testing.T) {
	type message struct {
		Before string
		Value  pack.Value
		After  int
	}
	rapid.Check(t, func(t *rapid.T) {
		v := valuetest.Plain(4).Draw(t, "value")
		var got message
		if err := pack.Unmarshal(pack.Marshal(nil, message{"a", pack.Of(v), 1}), &got); err != nil || got.Before != "a" || got.After != 1 {
			t.Fatalf("got %+v, %v", got, err)
		}
		unpacksTo(t, got.Value, v)
	})
}

func TestWhatJSONLacksComesBack(t *testing.T) {
	m := value.MapOf("z", value.Bytes("\xff\x00"), "a", value.String("\xff"), "nan", math.NaN())
	for _, key := range []value.Value{nil, value.Int(-33), value.Float(0.5), value.Tuple{value.Int(1), value.Tuple{value.String("inner")}}} {
		m.SetKey(key, value.Bool(true))
	}
	unpacksTo(t, pack.Of(m), m)
	unpacksTo(t, pack.Of(value.Tuple{nil}), value.NewList(nil))
}

// native draws what both the library and value.Of take, with lengths on either side of each size of header.
func native(depth int) *rapid.Generator[any] {
	long := rapid.Map(rapid.SampledFrom([]int{31, 32, 255, 256, 65535, 65536}), func(n int) string { return strings.Repeat("x", n) })
	kinds := []*rapid.Generator[any]{rapid.Just[any](nil), rapid.Bool().AsAny(), rapid.Int64().AsAny(), rapid.Float64().AsAny(), valuetest.Text().AsAny(), long.AsAny()}
	if depth > 0 {
		kinds = append(kinds, rapid.SliceOfN(native(depth-1), 1, 18).AsAny(), rapid.MapOfN(rapid.String(), native(depth-1), 1, 18).AsAny())
	}
	return rapid.OneOf(kinds...)
}

func TestAgreesWithTheLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := native(2).Draw(t, "value")
		var theirs bytes.Buffer
		encoder := msgpack.NewEncoder(&theirs)
		encoder.SetSortMapKeys(true)
		encoder.UseCompactInts(true)
		if err := encoder.Encode(x); err != nil {
			t.Fatal(err)
		}
		unpacksTo(t, theirs.Bytes(), value.Of(x))

		decoder := msgpack.NewDecoder(bytes.NewReader(pack.Of(value.Of(x))))
		decoder.UseLooseInterfaceDecoding(true)
		if got, err := decoder.DecodeInterfaceLoose(); err != nil || !reflect.DeepEqual(got, x) {
			t.Fatalf("the library reads %#v, %v", got, err)
		}
	})
}

func TestReadsCodesThatItNeverWrites(t *testing.T) {
	for packed, want := range map[string]string{
		"\xca\x3f\xc0\x00\x00": "1.5", "\xcf" + strings.Repeat("\xff", 8): "18446744073709551615",
		"\xc4\x01a": "b'a'", "\xc5\x00\x01a": "b'a'", "\xd5\x0112": "12",
	} {
		if got, err := pack.Value(packed).Unpack(); err != nil || value.Repr(got) != want {
			t.Errorf("%q gives %s, %v; want %s", packed, value.Repr(got), err, want)
		}
	}
}

func nested(depth int) string { return strings.Repeat("\x91", depth) + "\xc0" }

var malformed = map[string]string{
	"\xdd\xff\xff\xff\xff":     "announces more",
	"\xdf\xff\xff\xff\xff":     "announces more",
	"\xdb\xff\xff\xff\xff":     "announces more",
	"\xc7":                     "announces more",
	"\x92\x92\xc0\xc0":         "announces more",
	"\xc1":                     "no code",
	"\xc0\xc0":                 "after its end",
	"\xd4\x02\x00":             "extension",
	"\xd4\x01x":                "extension",
	"\x81\x80\xc0":             "not a scalar",
	nested(value.MaxDepth + 1): "nested more than",
	"\xc8\x40\x00\x01" + strings.Repeat("1", 0x4000): "extension",
}

func TestRefusesMalformedData(t *testing.T) {
	for packed, want := range malformed {
		if _, err := pack.Value(packed).Unpack(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q gives %v; want %q", packed, err, want)
		}
	}
	if _, err := pack.Value("\x01").UnpackMap(); err == nil {
		t.Error("a number passes for a map")
	}
}

func TestAValueAtTheLimitsFitsAMessage(t *testing.T) {
	flat := func(n int) string {
		return string([]byte{0xdd, byte(n >> 24), byte(n >> 16), byte(n >> 8), byte(n)}) + strings.Repeat("\xc0", n)
	}
	for shape, limit := range map[*func(int) string]int{new(nested): value.MaxDepth, &flat: value.MaxItems} {
		if pack.Value((*shape)(limit+1)).Check(0) == nil {
			t.Errorf("a value past the limit of %d passes", limit)
		}
		largest := pack.Value((*shape)(limit))
		if err := largest.Check(0); err != nil {
			t.Error(err)
		}
		if err := pack.Unmarshal(append([]byte("\x91\x91"), largest...), new([][]pack.Value)); err != nil {
			t.Error(err)
		}
	}
}

func TestEveryCutOffValueIsRefused(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		packed := pack.Of(value.NewList(valuetest.Plain(3).Draw(t, "value")))
		if _, err := packed[:rapid.IntRange(1, len(packed)-1).Draw(t, "length")].Unpack(); err == nil {
			t.Fatal("no error")
		}
	})
}

// FuzzUnpack checks that whatever unpacks is msgpack to the library too, and keeps its value when packed again.
func FuzzUnpack(f *testing.F) {
	f.Add([]byte(pack.Of(valuetest.StateRun(2))))
	f.Add([]byte("\x83\x91\x01\xca\x3f\xc0\x00\x00\xc4\x01a\xd5\x0112\xd1\xff\x00\xcd\x01\x00"))
	for packed := range malformed {
		f.Add([]byte(packed[:min(len(packed), 600)]))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := pack.Value(data).Unpack()
		if err != nil || len(data) == 0 {
			return
		}
		var skipped pack.Value
		if err := msgpack.Unmarshal(data, &skipped); err != nil || len(skipped) != len(data) && v != nil {
			t.Fatalf("the library reads %d of %d bytes: %v", len(skipped), len(data), err)
		}
		unpacksTo(t, pack.Of(v), v)
	})
}
