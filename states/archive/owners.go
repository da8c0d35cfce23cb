package archive

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"brine/internal/safepath"
	"brine/modules/archive"
	"brine/modules/file"
	"brine/states/fileplan"
)

const updatedOwnership = "updated ownership"

// ownedTrees returns the relative paths that get the user and the group, with all below them.
func (u *unpacking) ownedTrees() []string {
	if u.OwnershipOn != "" {
		rel, _ := filepath.Rel(string(u.Name), string(u.OwnershipOn)) // validate has checked it
		return []string{rel}
	}
	return u.topLevel()
}

// eachOwned visits what is to have the user and the group. It follows no link.
func (u *unpacking) eachOwned(visit func(file.Node) error) error {
	if u.Owner == (fileplan.Owner{}) {
		return nil
	}
	root, err := safepath.OpenFolder(u.folder.Path)
	if err != nil {
		return err
	}
	defer root.Close()
	// An archive of "." has given the folder itself an owner.
	if u.OwnershipOn == "" && slices.ContainsFunc(u.members, func(m archive.Member) bool { return path.Clean(m.Name) == "." }) {
		info, err := root.Lstat(".")
		if err != nil {
			return err
		}
		if err := visit(file.Node{FileInfo: info, Dir: root}); err != nil {
			return err
		}
	}
	for _, rel := range u.ownedTrees() {
		if err := visitTree(root, rel, visit); err != nil {
			return fmt.Errorf("Unable to enforce user/group ownership on %s%s: %w", u.shownName(), rel, err)
		}
	}
	return nil
}

func visitTree(root *os.Root, rel string, visit func(file.Node) error) (err error) {
	var top file.Node
	if top.Dir, err = root.OpenRoot(path.Dir(rel)); err != nil {
		return err
	}
	defer top.Dir.Close()
	if top.FileInfo, err = top.Dir.Lstat(path.Base(rel)); err != nil {
		return err
	}
	if err := visit(top); err != nil || !top.IsDir() {
		return err
	}
	return top.Walk(visit)
}

// owners returns the ids that something should have, and whether it lacks them.
func (u *unpacking) owners(info fs.FileInfo) (uid, gid int, differ bool) {
	wanted, actual := u.perms.Numbers(), file.PermsOf(info)
	uid, gid = *cmp.Or(wanted.UID, actual.UID), *cmp.Or(wanted.GID, actual.GID)
	pending := u.User != "" && wanted.UID == nil || u.Group != "" && wanted.GID == nil
	return uid, gid, uid != *actual.UID || gid != *actual.GID || pending
}

func (u *unpacking) ownersDiffer() (differ bool, err error) {
	err = u.eachOwned(func(node file.Node) error {
		_, _, differs := u.owners(node)
		differ = differ || differs
		return nil
	})
	return differ, err
}

// setOwners lets the kernel drop the set-id bits of a file that changes hands.
func (u *unpacking) setOwners() (changed bool, err error) {
	err = u.eachOwned(func(node file.Node) error {
		uid, gid, differ := u.owners(node)
		if !differ {
			return nil
		}
		err := node.Dir.Lchown(node.Name(), uid, gid)
		changed = changed || err == nil
		return err
	})
	return changed, err
}
