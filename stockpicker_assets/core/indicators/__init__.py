"""Every column of the registry, for all companies at once, with why a value is missing and how it was had."""
