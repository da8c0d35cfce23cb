package account

import "strconv"

// User is an entry of the passwd database.
type User struct {
	Name     string
	Password string // the field of /etc/passwd, which is "x" where there is a shadow file
	UID, GID int
	Gecos    string
	Home     string
	Shell    string
}

func (u User) keys() (string, int) { return u.Name, u.UID }

var users = database[User]{kind: "user", service: "passwd", path: "/etc/passwd", parse: parseUser}

func parseUser(fields []string) (User, bool) {
	if len(fields) != 7 {
		return User{}, false
	}
	uid, uidOK := parseID(fields[2])
	gid, gidOK := parseID(fields[3])
	return User{fields[0], fields[1], uid, gid, fields[4], fields[5], fields[6]}, uidOK && gidOK
}

// UserByName returns a user, or a *NotFoundError.
func UserByName(name string) (User, error) { return users.byName(name) }

// UserByID returns the first user with a uid, or a *NotFoundError.
func UserByID(uid int) (User, error) { return users.byID(uid) }

// FindUser returns the user with a name or, failing that, with that uid.
func FindUser(nameOrID string) (User, error) { return users.find(nameOrID) }

// UID is FindUser for a file's owner, where any number will do.
func UID(nameOrID string) (int, error) { return users.id(nameOrID) }

// UserName returns the name of a uid, or the number if it has none.
func UserName(uid int) string {
	if user, err := UserByID(uid); err == nil {
		return user.Name
	}
	return strconv.Itoa(uid)
}

// Users returns every user that the name services list, the local ones first.
func Users() ([]User, error) { return users.all() }
