package master

import (
	"cmp"
	"crypto"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"errors"
	"fmt"
	"sync"

	"brine/internal/control"
	"brine/internal/function"
	"brine/internal/pack"
	"brine/internal/value"
	"brine/keys"
	"brine/pubsub"
)

// keyMakers are the wheel functions that answer with a private key. Only the
// API calls them, and without the events and records that would hold the answer.
var keyMakers = sync.OnceValue(func() *function.Registry[*runner] {
	return function.NewRegistry("wheel function", []*runner{
		declare(function.Info{Name: "key.gen_accept", Doc: "Make a minion's key pair, and accept it."}, generateAccepted),
	})
})

func (o *operator) makeKey(f *runner, args function.Args, async bool, ended chan<- pubsub.Result) error {
	if async {
		return fmt.Errorf("%s answers with a private key, which is kept nowhere; use the client wheel", f.Name)
	}
	pair, err := f.Call(o, args)
	ended <- pubsub.Result{Status: pubsub.Returned, Value: pack.Of(pair)}
	return err
}

type generateArgs struct {
	ID    string `arg:"id_,required" doc:"The minion's id."`
	Bits  int    `arg:"keysize" doc:"Make an RSA key of this size, in place of an Ed25519 one."`
	Force bool   `arg:"force" doc:"Replace the keys that the id has."`
}

func generateAccepted(o *operator, args generateArgs) (*value.Map, error) {
	if err := keys.CheckID(args.ID); err != nil {
		return nil, err
	}
	held, err := o.listKeys(keys.States, func(id string) bool { return id == args.ID })
	var replaced []control.KeyChange
	for _, state := range keys.States {
		if len(held[state]) > 0 {
			replaced = append(replaced, control.KeyChange{ID: args.ID, From: state})
		}
	}
	if err != nil || replaced != nil && !args.Force {
		return value.NewMap(0), err
	}
	public, private, err := generatePair(args.Bits)
	if err == nil && replaced != nil {
		_, err = o.changeKeys(replaced)
	}
	if err != nil {
		return nil, err
	}
	// It is offered and then accepted, so that the audit trail and the events are those of any key.
	if state, _, err := o.keys.Offer(args.ID, public, func() keys.State { return keys.Unaccepted }); state != keys.Unaccepted || err != nil {
		return nil, cmp.Or(err, errors.New("another key was offered for this id meanwhile"))
	}
	_, err = o.changeKeys([]control.KeyChange{{ID: args.ID, From: keys.Unaccepted, To: keys.Accepted}})
	return value.MapOf("pub", string(public.PEM()), "priv", private), err
}

func generatePair(bits int) (public keys.Public, privatePEM string, err error) {
	var private crypto.Signer
	switch bits {
	case 0:
		_, private, err = ed25519.GenerateKey(nil)
	case 2048, 3072, 4096:
		private, err = rsa.GenerateKey(rand.Reader, bits)
	default:
		err = errors.New("keysize must be 2048, 3072 or 4096; leave it out for an Ed25519 key")
	}
	if err != nil {
		return "", "", err
	}
	text, encodeErr := keys.PrivatePEM(private)
	public, err = keys.PublicOf(private.Public())
	return public, string(text), errors.Join(encodeErr, err)
}
