//go:build !windows

package install

import "errors"

func setRunValue(_, _ string) (string, error) { return "", errors.ErrUnsupported }

func deleteRunValue(string) (string, error) { return "", errors.ErrUnsupported }
