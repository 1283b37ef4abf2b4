"""What can be wrong with settings, and with the files that hold them."""

from troubleboard.errors import InputError


class SettingError(InputError):
    """A setting that does not exist, or a value that it cannot have."""


class ConfigFileError(InputError):
    """A configuration file that cannot be used."""


class CalibrationError(InputError):
    """A saved calibration that cannot be used."""


class NewerFormatError(CalibrationError):
    """A calibration that this version must neither use nor replace."""
