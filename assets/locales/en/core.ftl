names-none = none
names-and-more = { $names } and { $count } more

access-allowed = Allowed
access-conditional = Depends on the input
access-ask = Needs approval
access-unknown = Unknown
access-blocked = Blocked
verdict-unless = { $decision }, unless { $unless }{ $more ->
        [0] {""}
       *[other] {" "}(and { $more } more)
    }

folder-has-no-policy = { $folder } holds no policy. Looked for { $sought }.
folder-has-several = { $folder } holds several policies: { $dialects }. Choose one with --dialect.

name-invisible = it holds the invisible character { $code }
name-look-alike = “{ $character }” ({ $code }) only looks like “{ $twin }”

venn-title = What { $agent } can use
venn-effective = Effective · { $count }
venn-effective-unbounded = Effective · { $count } + any other
venn-outside = Outside every circle
region-centre = Effective tools
region-stopped-by-one = Stopped only by { $layer }
region-stopped-by-two = Stopped by { $first } + { $second }
region-unreachable = { $tool } cannot go there. { $reason }
impact-line = { $agents }: { $tools } → { $access }
impact-unnamed-tools = every tool that no list names
