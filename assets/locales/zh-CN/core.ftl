names-none = 无
names-and-more = { $names } 及另外 { $count } 个

access-allowed = 允许
access-conditional = 取决于输入
access-ask = 需要审批
access-unknown = 未知
access-blocked = 已拦截
verdict-unless = { $decision }，除非{ $unless }{ $more ->
        [0] {""}
       *[other] （另有 { $more } 项）
    }

folder-has-no-policy = { $folder } 中没有策略。已查找：{ $sought }。
folder-has-several = { $folder } 中有多种策略：{ $dialects }。请用 --dialect 选择一种。

name-invisible = 其中含有不可见字符 { $code }
name-look-alike = “{ $character }”（{ $code }）只是看起来像“{ $twin }”

venn-title = { $agent } 可以使用的工具
venn-effective = 有效 · { $count }
venn-effective-unbounded = 有效 · { $count } + 其他任何工具
venn-outside = 三个圆之外
region-centre = 有效工具
region-stopped-by-one = 仅被“{ $layer }”拦截
region-stopped-by-two = 被“{ $first }”和“{ $second }”拦截
region-unreachable = { $tool } 无法移到那里。{ $reason }
impact-line = { $agents }：{ $tools } → { $access }
impact-unnamed-tools = 所有未列出的工具
