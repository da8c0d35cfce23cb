package pubsub

// Balanced starts the Topic of a master that is one of several. A load balancer could lead a minion's
// second connection to another of them, so the minion opens none: it sends Subscribed on the first,
// and Published comes there. A minion that subscribes on the PUB port all the same is served too.
const Balanced = "balanced/"

// Subscribed asks for jobs on the ROUTER port.
const Subscribed Notice[Nothing] = "subscribed"
