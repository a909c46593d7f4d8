"""Running a user's code in a process that can be ended, so that a hang or a crash is a result."""
