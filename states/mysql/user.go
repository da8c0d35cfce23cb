package mysql

import (
	"cmp"
	"fmt"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/mysql"
	"brine/states"
	"brine/states/toolplan"
)

type userArgs struct {
	Name string `arg:"name,required" doc:"The user."`
	Host string `arg:"host" default:"localhost" doc:"The user's host."`
	mysql.Connection
}

func (a userArgs) account() mysql.Account { return mysql.Account{User: a.Name, Host: a.Host} }

type userPresentArgs struct {
	userArgs
	mysql.Proof
}

func userPresent() *states.Func {
	return declare(function.Info{
		Name: "mysql_user.present", Doc: "Ensures that a MySQL account exists, with this password.", Example: "- name: app\n- password: secret",
	}, func(client mysql.Client, a userPresentArgs) (*states.Change, error) {
		if err := a.Check(); err != nil {
			return nil, err
		}
		account := a.account()
		verdict, err := client.Compare(account, a.Proof)
		// A state that has changed its own login's password goes on with the new one.
		if mysql.Denied(err) && a.Password != "" && a.Name == cmp.Or(client.Login, "root") {
			client.Pass = a.Password
			verdict, err = client.Compare(account, a.Proof)
		}
		switch {
		case err != nil:
			return nil, err
		case verdict == mysql.NoAccount:
			return a.step("User %s is set to be added", "The user %s has been added", a.manner(), "Present").
				By(func() error { return client.CreateUser(account, a.Proof) }), nil
		case verdict == mysql.Differs:
			verb := "changed"
			if a.Passwordless() {
				verb = "cleared"
			}
			return a.step("Password for user %s is set to be ", "Password for user %s has been ", verb, "Updated").
				By(func() error { return client.AlterUser(account, a.Proof) }), nil
		}
		return states.Unchanged("User %s is already present%s", account, a.finding(verdict)), nil
	})
}

func (a userPresentArgs) step(would, did, ending, change string) toolplan.Step {
	return toolplan.Step{
		Would: fmt.Sprintf(would, a.account()) + ending, Did: fmt.Sprintf(did, a.account()) + ending, Changes: value.MapOf(a.Name, change),
		Effects: []states.Effect{{Action: states.Update, Kind: user, Name: a.Name}},
	}
}

const passwordless = " with passwordless login"

func (a userPresentArgs) manner() (text string) {
	if a.AllowPasswordless && a.Passwordless() {
		text = passwordless
	}
	if a.UnixSocket {
		text += " using unix_socket"
	}
	return text
}

func (a userPresentArgs) finding(verdict mysql.Verdict) string {
	switch {
	case verdict == mysql.Unverifiable:
		return ". Unable to verify password."
	case a.Password != "":
		return " with the desired password"
	case a.PasswordHash != "":
		return " with the desired password hash"
	case a.AllowPasswordless:
		return passwordless
	}
	return ""
}

func userAbsent() *states.Func {
	return declare(function.Info{
		Name: "mysql_user.absent", Doc: "Ensures that a MySQL account does not exist.", Example: "- name: app\n- host: '%'",
	}, func(client mysql.Client, a userArgs) (*states.Change, error) {
		account := a.account()
		if found, err := client.HasUser(account); !found {
			return states.Unchanged("User %s is not present, so it cannot be removed", account), err
		}
		return toolplan.Step{
			Would: fmt.Sprintf("User %s is set to be removed", account), Did: fmt.Sprintf("User %s has been removed", account), Changes: value.MapOf(a.Name, "Absent"),
		}.By(func() error { return client.DropUser(account) }), nil
	})
}
