from .. import core as core  # it finds the modules that have moved from here
