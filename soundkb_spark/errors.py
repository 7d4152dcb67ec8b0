"""Errors whose message tells the user what to do. The command line prints them without a traceback."""


class SoundKBError(Exception):
    """Something outside the program is in the way: no Java, a missing jar, a locked folder."""

    exit_status = 1


class UsageError(SoundKBError):
    """An argument, a setting or a file that the user gave is wrong."""

    exit_status = 2
