# The GCC plugin.
