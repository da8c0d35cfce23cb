package api

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"brine/internal/control"
	"brine/internal/master/api/eauth"
	"brine/internal/value"
)

const (
	tokenHeader = "X-Auth-Token"
	cookieName  = "session_id"

	errStranger eauth.Denial = "log in at /login, and send the token in " + tokenHeader
)

var credentialFields = []string{"username", "password", "eauth", "token_expire", "token"}

// loggedIn guards a handler, before a byte of the body is read.
func loggedIn(handle handler) handler {
	return func(x *exchange) (value.Value, error) {
		if err := x.resume(x.token()); err != nil {
			return nil, err
		}
		return handle(x)
	}
}

// token returns the token in a request's headers. A cookie does not count if another site's page has caused the request.
func (x *exchange) token() string {
	if token := x.r.Header.Get(tokenHeader); token != "" {
		return token
	}
	cookie, err := x.r.Cookie(cookieName)
	if err != nil || !x.Sessions || new(http.CrossOriginProtection).Check(x.r) != nil {
		return ""
	}
	return cookie.Value
}

func (x *exchange) resume(token string) error {
	if token == "" || x.users == nil {
		return errStranger
	}
	return x.admit(x.users.Resume(token))
}

// identify takes a token or a password out of a chunk, and checks it.
func (x *exchange) identify(chunk *value.Map) error {
	if chunk.Has("token") {
		return x.resume(value.Str(take(chunk, credentialFields...).At("token")))
	}
	return x.checkPassword(chunk)
}

func (x *exchange) checkPassword(chunk *value.Map) error {
	fields := take(chunk, credentialFields...)
	fields.Delete("token")
	given, err := bind[eauth.Credentials]("login", fields)
	switch {
	case err != nil:
		return err
	case x.users == nil || given.User == "" || given.Backend != eauth.Backend:
		return eauth.Denial("send a username, a password and eauth=" + eauth.Backend)
	}
	session, err := x.users.Login(x.r.Context(), given, x.from)
	if errors.Is(err, eauth.ErrPassword) {
		// Not in the audit trail, which strangers could fill. Not with the name, which may be a password in the wrong field.
		x.log.Warn("a login to the API has failed", "address", x.from)
	}
	return x.admit(session, err)
}

// admit makes the user of a session the caller, unless checking the session has failed.
func (x *exchange) admit(session eauth.Session, err error) error {
	if err != nil && !errors.As(err, new(eauth.Denial)) {
		return x.ownFault("check users", err)
	}
	if err != nil {
		return err
	}
	if !x.Users.allow(session.User, x.from) {
		return eauth.Denial(fmt.Sprintf("api_acl does not let %s ask from %s", session.User, x.from))
	}
	caller := control.External(session.User, x.from.String())
	if _, err := x.master.Rights(caller); err != nil {
		return err
	}
	x.session, x.caller = session, caller
	return nil
}

// ownFault keeps the detail of an error from a client that may be a stranger.
func (x *exchange) ownFault(verb string, err error) error {
	if x.r.Context().Err() == nil {
		x.log.Error("the API cannot " + verb + ": " + err.Error())
	}
	return failure(http.StatusServiceUnavailable, "the master cannot %s now; its log says why", verb)
}

// issue checks the password in a chunk, and describes a new token.
func (x *exchange) issue(chunk *value.Map, nameField string) (*value.Map, error) {
	if err := x.checkPassword(chunk); err != nil {
		return nil, err
	}
	x.master.Audit(x.caller, "logged in", "")
	seconds := func(t time.Time) float64 { return float64(t.UnixMicro()) / 1e6 }
	return value.MapOf("token", x.users.Token(x.session), "expire", seconds(x.session.Expires), "start", seconds(x.session.Start),
		nameField, x.session.User, "eauth", eauth.Backend), nil
}

func (x *exchange) setCookie(token string, maxAge int) {
	http.SetCookie(x.w, &http.Cookie{
		Name: cookieName, Value: token, Path: "/", MaxAge: maxAge, Secure: !x.Plain, HttpOnly: true, SameSite: http.SameSiteStrictMode,
	})
}

func askToLogIn(x *exchange) (value.Value, error) {
	x.w.Header().Set("WWW-Authenticate", "Session")
	return value.MapOf("status", nil, "return", "Please log in"), nil
}

func logIn(x *exchange) (value.Value, error) {
	chunk, err := x.chunk()
	if err != nil {
		return nil, err
	}
	login, err := x.issue(chunk, "user")
	if err != nil {
		return nil, err
	}
	rights, err := x.master.Rights(x.caller)
	login.Set("perms", value.NewList(rights...))
	token := value.Str(login.At("token"))
	x.w.Header().Set(tokenHeader, token)
	x.setCookie(token, int(x.session.Expires.Sub(x.session.Start).Seconds()))
	return returning(login), err
}

func makeTokens(x *exchange) (value.Value, error) {
	chunks, err := x.chunks()
	tokens := value.NewList()
	for _, chunk := range chunks {
		token, err := x.issue(chunk, "name")
		if err != nil {
			return nil, err
		}
		tokens.Append(token)
	}
	return tokens, err
}

func logOut(x *exchange) (value.Value, error) {
	if err := x.users.Logout(x.session); err != nil {
		return nil, x.ownFault("end the session", err)
	}
	x.master.Audit(x.caller, "logged out", "")
	x.setCookie("", -1)
	return value.MapOf("return", "Your token has been cleared"), nil
}
