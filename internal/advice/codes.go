package advice

// The codes that more than one package gives or reads.
const (
	RewritesPushed Code = "rewritesPushed"
	TrunkAhead     Code = "trunkAhead"
	PullStaysOpen  Code = "pullRequestStaysOpen"
)

// TrunkPublished is the notice of a rewrite whose range is empty because a trunk has published all of it.
const TrunkPublished Code = "trunkPublished"

// KeepsPushed is the notice of a tidy or an absorb that zerg.sync=merge has kept from the pushed commits.
const KeepsPushed Code = "keepsPushed"
