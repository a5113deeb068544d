// Tells the host that the simulator has started another work-group.
#define ANNOUNCE_GROUP(text)                                                                       \
    if ((get_local_id(0) | get_local_id(1) | get_local_id(2)) == 0) __CLYDE_ANNOUNCE(text);
