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
