; Bounded search alone proves each of these.
; RUN: verify-pass compare --engine bounded --timeout 600 %s | FileCheck %s
; CHECK: 9 checks in {{.*}}: 9 proved

@text = constant [6 x i8] c"hello\00"
declare void @any()
declare void @take(ptr)
declare void @borrow(ptr captures(none))
declare void @use(i32)
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @read(ptr) memory(argmem: read) nounwind willreturn
declare i64 @strlen(ptr)

define i32 @src_private_slot_survives() {
  %s = alloca i32
  store i32 7, ptr %s
  call void @any()
  %v = load i32, ptr %s
  ret i32 %v
}
define i32 @tgt_private_slot_survives() {
  call void @any()
  ret i32 7
}

define i32 @src_not_yet_escaped() {
  %s = alloca i32
  store i32 7, ptr %s
  call void @any()
  %v = load i32, ptr %s
  call void @take(ptr %s)
  ret i32 %v
}
define i32 @tgt_not_yet_escaped() {
  %s = alloca i32
  call void @any()
  store i32 7, ptr %s
  call void @take(ptr %s)
  ret i32 7
}

define i32 @src_not_captured() {
  %s = alloca i32
  call void @borrow(ptr %s)
  store i32 7, ptr %s
  call void @any()
  %v = load i32, ptr %s
  ret i32 %v
}
define i32 @tgt_not_captured() {
  %s = alloca i32
  call void @borrow(ptr %s)
  call void @any()
  ret i32 7
}

define i32 @src_pure_calls_merge(i32 %x) {
  %a = call i32 @pure(i32 %x)
  call void @any()
  %b = call i32 @pure(i32 %x)
  %r = xor i32 %a, %b
  ret i32 %r
}
define i32 @tgt_pure_calls_merge(i32 %x) {
  %a = call i32 @pure(i32 %x)
  call void @any()
  ret i32 0
}

define i32 @src_reader_passes_other_store(ptr noundef %p) {
  %s = alloca i32
  %a = call i32 @read(ptr %p)
  store i32 1, ptr %s
  %b = call i32 @read(ptr %p)
  ret i32 %b
}
define i32 @tgt_reader_passes_other_store(ptr noundef %p) {
  %a = call i32 @read(ptr %p)
  ret i32 %a
}

define void @src_calls_sunk(i1 %c) {
  br i1 %c, label %a, label %b
a:
  call void @use(i32 1)
  ret void
b:
  call void @use(i32 2)
  ret void
}
define void @tgt_calls_sunk(i1 %c) {
  %v = select i1 %c, i32 1, i32 2
  call void @use(i32 %v)
  ret void
}

define i32 @src_handler_sees_value() personality ptr @any {
  %s = alloca i32
  store i32 1, ptr %s
  invoke void @any() to label %n unwind label %u
n:
  ret i32 0
u:
  %e = landingpad { ptr, i32 } cleanup
  %v = load i32, ptr %s
  call void @use(i32 %v)
  resume { ptr, i32 } %e
}
define i32 @tgt_handler_sees_value() personality ptr @any {
  invoke void @any() to label %n unwind label %u
n:
  ret i32 0
u:
  %e = landingpad { ptr, i32 } cleanup
  call void @use(i32 1)
  resume { ptr, i32 } %e
}

define void @src_byval_is_a_copy(ptr noundef %p) {
  %s = alloca i32
  call void @llvm.memcpy(ptr %s, ptr align 4 %p, i64 4, i1 false)
  call void @take(ptr byval(i32) align 4 %s)
  ret void
}
define void @tgt_byval_is_a_copy(ptr noundef %p) {
  call void @take(ptr byval(i32) align 4 %p)
  ret void
}

define i64 @src_length_of_a_constant() {
  %n = call i64 @strlen(ptr @text)
  ret i64 %n
}
define i64 @tgt_length_of_a_constant() {
  ret i64 5
}
