"""Asks a ROUTER for an echo, then prints the first job of a PUB. Takes their two addresses."""
import sys

import msgpack
import zmq


def connect(kind, address):
    socket = zmq.Context.instance().socket(kind)
    socket.rcvtimeo, socket.linger = 60_000, 0
    socket.connect("tcp://" + address)
    return socket


def receive(socket):
    while True:
        message = msgpack.unpackb(b"".join(socket.recv_multipart()))
        if message[0]:  # not a heartbeat
            return message


dealer = connect(zmq.DEALER, sys.argv[1])
dealer.send(msgpack.packb(["echo", 7, {"é": [1, -300, 2.5, None, b"\xff"]}]))
print(ascii(receive(dealer)))

subscriber = connect(zmq.SUB, sys.argv[2])
subscriber.subscribe(b"")
kind, _, job = receive(subscriber)
print(kind, job["JID"], len(job["Payload"]))
