package cli

func neverSuspendOnRead() {}
