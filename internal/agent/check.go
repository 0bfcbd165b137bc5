package agent

import (
	"context"
	"fmt"
	"io"
	"time"

	"tabrein/internal/home"
	"tabrein/internal/lazy"
)

// checkTimeout bounds a question to a CLI that involves no model.
const checkTimeout = 30 * time.Second

// signedOut matches how each CLI says so when asked.
var signedOut = lazy.Regexp(`(?i)not (logged|signed) in|not authenticated|"loggedIn": *false`)

// Check returns a [fault.Error] unless the CLI is installed and signed in.
// That starts a process and can take a second or two.
func (d *Driver) Check(ctx context.Context, dir home.Dir) error {
	c, err := d.find(dir, nil)
	if err != nil {
		return err
	}
	return c.checkLogin(ctx)
}

func (c installed) checkLogin(ctx context.Context) error {
	if c.ownEndpoint() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	output, err := c.command(ctx, c.statusArgs...).CombinedOutput()
	switch {
	case ctx.Err() != nil:
		return c.fail(Silent, "")
	case c.signedIn(output, err):
		return nil
	case signedOut().Match(output):
		return c.fail(SignedOut, "")
	}
	return c.fail(Crashed, fmt.Sprintf("%s\n%v", output, err))
}

// Default returns the name of the first CLI that is ready. Failing that, it
// returns the first that is installed, whose run will then say what is wrong.
func Default(ctx context.Context, dir home.Dir) string {
	var found []installed
	for _, d := range Drivers() {
		if c, err := d.find(dir, nil); err == nil {
			found = append(found, c)
		}
	}
	if len(found) == 0 {
		return Drivers()[0].Name
	}
	for _, c := range found {
		if len(found) == 1 || c.checkLogin(ctx) == nil {
			return c.Name
		}
	}
	return found[0].Name
}

// Login runs the CLI's own sign-in on a terminal, in the profile that runs use.
func Login(ctx context.Context, dir home.Dir, name string, in io.Reader, out, errOut io.Writer) error {
	d, err := Lookup(name)
	if err != nil {
		return err
	}
	c, err := d.find(dir, nil)
	if err != nil {
		return err
	}
	cmd := c.command(ctx, d.loginArgs...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = in, out, errOut
	if err := cmd.Run(); err != nil {
		return d.fail(SignedOut, err.Error())
	}
	return nil
}
