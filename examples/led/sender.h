// Sends datagrams to whichever of a host's addresses takes them.
#ifndef SENDER_H
#define SENDER_H

#include <netdb.h>
#include <stdbool.h>
#include <stddef.h>

// Start from `{.addresses = list}`.
typedef struct sender {
    const struct addrinfo *addresses;
    const struct addrinfo *current; // that of the socket, or NULL while there is none
    int socket;
} sender;

// False, with errno set, if the last address refused too. The next call then starts from the first.
bool sender_send(sender *sender, const void *datagram, size_t size);

void sender_close(sender *sender);

#endif
