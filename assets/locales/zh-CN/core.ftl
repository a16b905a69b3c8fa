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
