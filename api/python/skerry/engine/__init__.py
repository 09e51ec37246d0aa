"""skerry.local(): calls that run in this process, through the C interface in skerry.h."""
