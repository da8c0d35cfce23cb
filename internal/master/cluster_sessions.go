package master

import (
	"time"

	"brine/internal/master/cluster"
	"brine/pubsub"
)

const (
	sessionChanged cluster.Letter[sessionNews] = "session"
	parcelSent     cluster.Letter[*parcel]     = "job"
)

type sessionNews struct {
	Topic   string
	Stage   stage
	Hello   pubsub.Hello
	Address string
}

// farSession is a minion's session with another master.
type farSession struct {
	cluster *clustered
	master  int64
	minion  *minion
	news    sessionNews
}

func (s *farSession) origin() (pubsub.Hello, string) { return s.news.Hello, s.news.Address }

func (c *clustered) serveSessions() {
	cluster.On(c.node, sessionChanged, c.takeSessionNews)
	cluster.On(c.node, parcelSent, c.takeParcel)
}

func (c *clustered) tellOf(p *peer, now stage) {
	news := sessionNews{Topic: p.topic, Stage: now}
	if now == begun {
		news.Hello, news.Address = p.origin()
	}
	sessionChanged.Send(c.node, cluster.Address{}, news)
}

func (c *clustered) tellOfAllSessions() {
	m := c.master
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, mn := range m.minions {
		if p := mn.ownSession(); p != nil {
			c.tellOf(p, begun)
		}
	}
}

func (c *clustered) takeSessionNews(from int64, news sessionNews) {
	m := c.master
	m.mu.Lock()
	defer m.mu.Unlock()
	switch s := c.sessions[news.Topic]; {
	case s == nil && news.Stage == begun:
		if mn := m.minionOf(news.Hello.ID); mn != nil {
			c.sessions[news.Topic] = &farSession{c, from, mn, news}
			m.attach(mn, c.sessions[news.Topic])
		}
	case s != nil && news.Stage == leaving:
		m.detach(s.minion, s)
	case s != nil && news.Stage == ended:
		c.endSession(s)
	}
}

// endSession is for a caller that holds mu.
func (c *clustered) endSession(s *farSession) {
	delete(c.sessions, s.news.Topic)
	c.master.endSession(s.minion, s)
}

func (c *clustered) endSessionsAt(master int64) {
	c.master.mu.Lock()
	defer c.master.mu.Unlock()
	for _, s := range c.sessions {
		if s.master == master {
			s.minion.due = time.Now().Add(returnTime) // it is on its way to another master
			c.endSession(s)
		}
	}
}

// parcel is a job for some of another master's sessions. One that has ended meanwhile gets
// nothing, so that a job never reaches a minion that may have forgotten having run it.
type parcel struct {
	Message pubsub.Message
	Topics  map[string]string // by id
}

type parcelKey struct {
	master int64
	job    *job
	probe  bool
}

// post gathers all that is posted while the caller holds mu, so that a job is written once for each master.
func (s *farSession) post(j *job, probe bool) {
	c, key := s.cluster, parcelKey{s.master, j, probe}
	if c.parcels[key] == nil {
		if c.order = append(c.order, key); c.parcels == nil {
			c.parcels = map[parcelKey]*parcel{}
			go c.sendParcels()
		}
		c.parcels[key] = &parcel{Message: j.messageFor(probe), Topics: map[string]string{}}
	}
	c.parcels[key].Topics[s.minion.id] = s.news.Topic
}

func (c *clustered) sendParcels() {
	c.master.mu.Lock()
	defer c.master.mu.Unlock()
	for _, key := range c.order {
		parcelSent.Send(c.node, cluster.Address{Master: key.master}, c.parcels[key])
	}
	c.parcels, c.order = nil, nil
}

func (c *clustered) takeParcel(_ int64, sent *parcel) {
	m := c.master
	m.mu.Lock()
	defer m.mu.Unlock()
	for id, topic := range sent.Topics {
		if mn := m.minions[id]; mn != nil {
			if p := mn.ownSession(); p != nil && p.topic == topic {
				p.jobs.Post(sent.Message)
			}
		}
	}
}
