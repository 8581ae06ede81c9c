; Bounded search alone refutes each of these.
; RUN: not verify-pass compare --engine bounded --timeout 600 %s | FileCheck %s
; CHECK: 12 checks in {{.*}}: 12 refuted

@g = global i32 0
declare void @any()
declare void @take(ptr)
declare void @borrow(ptr captures(none))
declare void @use(i32)
declare i32 @get()
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @read(ptr) memory(argmem: read) nounwind willreturn
declare void @blind() memory(inaccessiblemem: readwrite)

define void @src_store_after_call() {
  store i32 1, ptr @g
  call void @any()
  store i32 2, ptr @g
  ret void
}
define void @tgt_store_after_call() {
  call void @any()
  store i32 2, ptr @g
  ret void
}

define i32 @src_load_over_call() {
  call void @any()
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt_load_over_call() {
  %v = load i32, ptr @g
  call void @any()
  ret i32 %v
}

define i32 @src_escaped_earlier() {
  %s = alloca i32
  call void @take(ptr %s)
  store i32 7, ptr %s
  call void @any()
  %v = load i32, ptr %s
  ret i32 %v
}
define i32 @tgt_escaped_earlier() {
  %s = alloca i32
  call void @take(ptr %s)
  store i32 7, ptr %s
  call void @any()
  ret i32 7
}

define void @src_escaped_through_a_slot() {
  %a = alloca i32
  %s = alloca ptr
  store ptr %a, ptr %s
  store i32 1, ptr %a
  call void @borrow(ptr %s)
  ret void
}
define void @tgt_escaped_through_a_slot() {
  %a = alloca i32
  %s = alloca ptr
  store ptr %a, ptr %s
  store i32 2, ptr %a
  call void @borrow(ptr %s)
  ret void
}

define void @src_reordered() {
  call void @use(i32 1)
  call void @use(i32 2)
  ret void
}
define void @tgt_reordered() {
  call void @use(i32 2)
  call void @use(i32 1)
  ret void
}

define void @src_rare_result() {
  %v = call noundef i32 @get()
  %c = icmp eq i32 %v, 123456789
  %z = zext i1 %c to i32
  call void @use(i32 %z)
  ret void
}
define void @tgt_rare_result() {
  %v = call noundef i32 @get()
  call void @use(i32 0)
  ret void
}

define void @src_nounwind_added() {
  call void @any()
  ret void
}
define void @tgt_nounwind_added() {
  call void @any() nounwind
  ret void
}

define void @src_willreturn_added() {
  call void @any()
  ret void
}
define void @tgt_willreturn_added() {
  call void @any() willreturn
  ret void
}

define void @src_store_sunk_past_unwind() {
  store i32 1, ptr @g
  call void @blind()
  ret void
}
define void @tgt_store_sunk_past_unwind() {
  call void @blind()
  store i32 1, ptr @g
  ret void
}

define i32 @src_pure_call_on_another_value(i32 noundef %x) {
  %a = call i32 @pure(i32 %x)
  ret i32 %a
}
define i32 @tgt_pure_call_on_another_value(i32 noundef %x) {
  %a = call i32 @pure(i32 0)
  ret i32 %a
}

define i32 @src_reader_over_store(ptr noundef %p) {
  store i32 1, ptr %p
  %a = call i32 @read(ptr %p)
  store i32 2, ptr %p
  ret i32 %a
}
define i32 @tgt_reader_over_store(ptr noundef %p) {
  store i32 2, ptr %p
  %a = call i32 @read(ptr %p)
  ret i32 %a
}

define i32 @src_readers_merged(ptr noundef %p, ptr noundef %q) {
  %z = call i32 @read(ptr %q)
  %a = call i32 @read(ptr %p)
  store i32 2, ptr %p
  %b = call i32 @read(ptr %p)
  ret i32 %b
}
define i32 @tgt_readers_merged(ptr noundef %p, ptr noundef %q) {
  %z = call i32 @read(ptr %q)
  %a = call i32 @read(ptr %p)
  store i32 2, ptr %p
  ret i32 %a
}
