// Linked into the sanitized builds. If the loader could unload a driver at exit, whatever the
// driver's globals point to would look leaked, and its frames in a report would have no names.
int dlclose(void *handle)
{
    (void)handle;
    return 0;
}
