#include "sender.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

void sender_close(sender *sender)
{
    int reason = errno;
    if (sender->current)
        close(sender->socket);
    sender->current = NULL;
    errno = reason;
}

// Only a connected socket hears that nobody listens.
static bool open_socket(sender *sender, const struct addrinfo *address)
{
    sender->socket = socket(address->ai_family, SOCK_DGRAM, 0);
    sender->current = sender->socket < 0 ? NULL : address;
    return sender->current && connect(sender->socket, address->ai_addr, address->ai_addrlen) == 0;
}

// This machine refuses at once. Another's refusal comes later, and fails the next datagram.
static bool deliver(int socket, const void *datagram, size_t size)
{
    int refusal = 0;
    if (send(socket, datagram, size, 0) < 0
        || getsockopt(socket, SOL_SOCKET, SO_ERROR, &refusal, &(socklen_t){sizeof refusal}) != 0)
        return false;
    errno = refusal;
    return refusal == 0;
}

bool sender_send(sender *sender, const void *datagram, size_t size)
{
    const struct addrinfo *address = sender->current ? sender->current : sender->addresses;
    for (; address; address = address->ai_next) {
        if ((sender->current || open_socket(sender, address))
            && deliver(sender->socket, datagram, size))
            return true;
        sender_close(sender);
    }
    return false;
}
