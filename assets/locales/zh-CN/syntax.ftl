toml-broken = 请先在源码中修复 { $place }：{ $cause }
edit-needs-source = 此修改与 { $file } 的写法不符，请直接在源码中修改。
