package extpillar

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"brine/internal/config"
	"brine/internal/value"
	"brine/internal/vault"
	"brine/modules"
)

type vaultArgs struct {
	Conf          string `arg:"conf,required"`
	NestingKey    string `arg:"nesting_key"`
	IgnoreMissing bool   `arg:"ignore_missing"`
}

func vaultSource(c *config.Config, args vaultArgs) (fetch, error) {
	pattern, ok := strings.CutPrefix(strings.TrimSpace(args.Conf), "path=")
	if !ok || strings.Contains(pattern, " ") {
		return nil, errors.New("vault takes one path, as in path=secret/minions/{minion}")
	}
	client, err := vault.New(c.Map("vault"))
	return func(h *modules.Host, soFar *value.Map) (*value.Map, error) {
		paths, err := expand(pattern, h.Config.Text("id"), soFar)
		data := value.NewMap(0)
		for i := 0; i < len(paths) && err == nil; i++ {
			var secrets *value.Map
			if secrets, err = client.Read(h.Ctx, paths[i]); errors.Is(err, fs.ErrNotExist) && args.IgnoreMissing {
				err = nil
			} else if errors.Is(err, fs.ErrNotExist) {
				err = fmt.Errorf("%w; if not every minion has this secret, give the entry 'ignore_missing: True'", err)
			}
			data.Merge(secrets, h.Config.Bool("pillar_merge_lists"))
		}
		if markSecret(h, data); args.NestingKey != "" {
			data = value.MapOf(args.NestingKey, data)
		}
		return data, err
	}, err
}

// expand fills in {minion} and {pillar[a][b]}. A list gives a path for each item, and a missing key none.
func expand(pattern, id string, pillar *value.Map) (paths []string, err error) {
	before, rest, found := strings.Cut(pattern, "{")
	if !found {
		return []string{pattern}, nil
	}
	field, after, _ := strings.Cut(rest, "}")
	var items []value.Value
	if keys, isPillar := strings.CutPrefix(field, "pillar["); isPillar {
		found, _ := value.Traverse(pillar, strings.TrimSuffix(keys, "]"), "][")
		items = value.Listed(found)
	} else if field == "minion" {
		items = []value.Value{value.String(id)}
	} else {
		return nil, fmt.Errorf("a path of Vault's may hold {minion} and {pillar[KEY]}, and not {%s}", field)
	}
	endings, err := expand(after, id, pillar)
	for _, item := range items {
		for _, ending := range endings {
			paths = append(paths, before+value.Str(item)+ending)
		}
	}
	return paths, err
}
