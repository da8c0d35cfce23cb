package user

import (
	"fmt"
	"strings"
)

// GecosFields names the parts of a Gecos.
var GecosFields = [...]string{"fullname", "roomnumber", "workphone", "homephone", "other"}

// Gecos is the comment of an account, in its parts.
type Gecos [len(GecosFields)]string

// ParseGecos splits a comment. The last part keeps its commas.
func ParseGecos(comment string) (g Gecos) {
	copy(g[:], strings.SplitN(comment, ",", len(g)))
	return g
}

func (g Gecos) String() string { return strings.TrimRight(strings.Join(g[:], ","), ",") }

// Check refuses what the passwd file cannot hold.
func (g Gecos) Check() error {
	for i, text := range g {
		forbidden := ",:\n"
		if i == len(g)-1 {
			forbidden = ":\n"
		}
		if at := strings.IndexAny(text, forbidden); at >= 0 {
			return fmt.Errorf("Unsupported char %q in %s", text[at], text)
		}
	}
	return nil
}

// GecosArgs are the parameters that set the parts of a Gecos.
type GecosArgs struct {
	FullName   *string `arg:"fullname" doc:"The full name."`
	RoomNumber *string `arg:"roomnumber" doc:"The room number."`
	WorkPhone  *string `arg:"workphone" doc:"The phone number at work."`
	HomePhone  *string `arg:"homephone" doc:"The phone number at home."`
	Other      *string `arg:"other" doc:"The rest of the account's comment."`
}

// Over returns g with the parts that were given.
func (a GecosArgs) Over(g Gecos) Gecos {
	for i, text := range []*string{a.FullName, a.RoomNumber, a.WorkPhone, a.HomePhone, a.Other} {
		if text != nil {
			g[i] = *text
		}
	}
	return g
}
