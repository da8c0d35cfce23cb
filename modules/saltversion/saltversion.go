// Package saltversion compares the release of Salt that Brine follows with
// Salt's code names. It may import modules and the packages below it.
package saltversion

import (
	"slices"
	"strconv"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/internal/version"
	"brine/modules"
)

// elements are the code names in the order of their releases.
const elements = `hydrogen helium lithium beryllium boron carbon nitrogen oxygen fluorine
neon sodium magnesium aluminium silicon phosphorus sulfur chlorine argon potassium calcium scandium titanium vanadium chromium
manganese iron cobalt nickel copper zinc gallium germanium arsenic selenium bromine krypton rubidium strontium yttrium zirconium
niobium molybdenum technetium ruthenium rhodium palladium silver cadmium indium tin antimony tellurium iodine xenon cesium barium
lanthanum cerium praseodymium neodymium promethium samarium europium gadolinium terbium dysprosium holmium erbium thulium
ytterbium lutetium hafnium tantalum tungsten rhenium osmium iridium platinum gold mercury thallium lead bismuth polonium astatine
radon francium radium actinium thorium protactinium uranium neptunium plutonium americium curium berkelium californium einsteinium
fermium mendelevium nobelium lawrencium rutherfordium dubnium seaborgium bohrium hassium meitnerium darmstadtium roentgenium
copernicium nihonium flerovium moscovium livermorium tennessine oganesson`

// dated are the first releases. The rest count up from firstCounted.
var dated = []string{"2014.1", "2014.7", "2015.5", "2015.8", "2016.3", "2016.11", "2017.7", "2018.3", "2019.2"}

const firstCounted = 3000

// Functions returns the salt_version.* functions.
func Functions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "salt_version.get_release_number", Effect: function.Pure, Example: "Sodium",
			Doc: "Return the number of the release of Salt that has a code name, or None."}, releaseNumber),
		comparison("equal", "is", func(lead int) bool { return lead == 0 }),
		comparison("greater_than", "is later than", func(lead int) bool { return lead > 0 }),
		comparison("less_than", "is earlier than", func(lead int) bool { return lead < 0 }),
	}
}

type nameArgs struct {
	Name string `arg:"name,required" doc:"A code name, such as Sodium."`
}

// place counts the releases before the named one, and is -1 if there is none of that name.
func (a nameArgs) place() int { return slices.Index(strings.Fields(elements), strings.ToLower(a.Name)) }

func releaseNumber(_ *modules.Host, args nameArgs) (value.Value, error) {
	switch place := args.place(); {
	case place < 0:
		return nil, nil
	case place < len(dated):
		return value.String(dated[place]), nil
	default:
		return value.String(strconv.Itoa(firstCounted + place - len(dated))), nil
	}
}

// comparison declares a test of how many releases Brine's is ahead of a named one.
func comparison(name, relation string, holds func(lead int) bool) *modules.Func {
	return modules.Declare(function.Info{Name: "salt_version." + name, Effect: function.Pure, Example: "Sodium",
		Doc: "Say whether the release of Salt that Brine follows " + relation + " the one with a code name.\nAn unknown name gives False.",
	}, func(_ *modules.Host, args nameArgs) (bool, error) {
		place := args.place()
		return place >= 0 && holds(len(dated)+version.SaltMajor-firstCounted-place), nil
	})
}
