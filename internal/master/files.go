package master

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"brine/internal/config"
	"brine/internal/fileserver"
	"brine/internal/pack"
	"brine/internal/value"
	"brine/pubsub"
)

// settingsForMinions returns the master's settings that govern state runs, as in Salt.
func settingsForMinions(c *config.Config) pack.Value {
	settings := value.NewMap(0)
	for _, name := range []string{
		"renderer", "state_top", "state_top_saltenv", "top_file_merging_strategy", "env_order", "default_top", "nodegroups",
		"range_server", "state_auto_order", "failhard", "state_events", "jinja_env", "jinja_sls_env", "jinja_trim_blocks", "jinja_lstrip_blocks",
	} {
		// What the master leaves at its default, the minion's own settings decide.
		if setting, _ := c.Get(name); !value.Equal(setting, config.Default(config.Master, name)) {
			settings.Set(name, setting)
		}
	}
	return pack.Of(settings)
}

func (m *master) statFiles(_ *minion, wanted []pubsub.Wanted) (stats pubsub.Stats, err error) {
	if len(wanted) > pubsub.MaxWanted {
		return stats, fmt.Errorf("one request may name %d files at most", pubsub.MaxWanted)
	}
	refs, pin := make([]fileserver.Ref, len(wanted)), ""
	for i, w := range wanted {
		refs[i], pin = fileserver.Ref{Env: w.Ref.Env, Path: w.Ref.Path}, cmp.Or(pin, w.Ref.Pin)
	}
	ctx := fileserver.ResumePin(m.ctx, pin)
	if stats.Envs, err = m.tree.States.Envs(ctx); err != nil {
		return stats, err
	}
	stats.Files, err = m.tree.States.Stat(ctx, refs)
	stats.Pin = fileserver.PinOf(ctx)
	var size int64
	for i, file := range stats.Files {
		if !wanted[i].Content || !file.Found || file.Hash == wanted[i].Have || file.Size > pubsub.MaxInline || size > pubsub.MaxInlineSum {
			continue
		}
		// A file that cannot be read now is asked for again, and fails then.
		if content, err := m.readSmall(ctx, file); err == nil {
			stats.Contents, size = append(stats.Contents, content), size+file.Size
		}
	}
	return stats, err
}

func (m *master) readSmall(ctx context.Context, file fileserver.File) ([]byte, error) {
	content, err := m.tree.States.OpenUnverified(ctx, file.Ref)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	whole := make([]byte, file.Size)
	_, err = io.ReadFull(content, whole)
	return whole, err
}

func (m *master) readFile(_ *minion, span pubsub.Span) (pubsub.Piece, error) {
	content, err := m.tree.States.OpenUnverified(fileserver.ResumePin(m.ctx, span.Ref.Pin), span.Ref)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return pubsub.ReadPiece(content, span.Offset)
}

func (m *master) listFiles(_ *minion, folder fileserver.Ref) (fileserver.Listing, error) {
	return m.tree.States.List(fileserver.ResumePin(m.ctx, folder.Pin), folder)
}
