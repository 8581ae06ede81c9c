; Each source breaks a promise of its own wherever the target differs. None may be refuted.
; RUN: not verify-pass compare %s --budget 20 --timeout 600 --json | FileCheck %s
; CHECK-COUNT-9: "verdict":{{ ?}}"{{proved|bounded|tested|unknown}}"

@g = global i32 0
@pg = global ptr null
declare ptr @malloc(i64)

define i1 @src_compared(ptr noundef captures(none) %p) {
  %c = icmp eq ptr %p, @g
  ret i1 %c
}

define i1 @tgt_compared(ptr noundef captures(none) %p) {
  ret i1 false
}

define i64 @src_cast(ptr noundef captures(none) %p) {
  %c = ptrtoint ptr %p to i64
  ret i64 %c
}

define i64 @tgt_cast(ptr noundef captures(none) %p) {
  ret i64 0
}

define noalias ptr @src_result_is_argument(ptr noundef nonnull dereferenceable(1) %p) {
  ret ptr %p
}

define noalias ptr @tgt_result_is_argument(ptr noundef nonnull dereferenceable(1) %p) {
  ret ptr null
}

define noalias ptr @src_result_is_global() {
  ret ptr @g
}

define noalias ptr @tgt_result_is_global() {
  ret ptr null
}

define noalias ptr @src_result_is_stored() {
  %p = call noundef nonnull ptr @malloc(i64 4)
  store ptr %p, ptr @pg
  store i32 1, ptr %p
  ret ptr %p
}

define noalias ptr @tgt_result_is_stored() {
  %p = call ptr @malloc(i64 4)
  store ptr %p, ptr @pg
  ret ptr %p
}

define i32 @src_recurses() norecurse {
  %r = call i32 @src_recurses()
  ret i32 1
}

define i32 @tgt_recurses() norecurse {
  unreachable
}

define i1 @src_tested_for_null(ptr noundef captures(none) %p) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}

define i1 @tgt_tested_for_null(ptr noundef captures(none) %p) {
  ret i1 false
}

define i32 @src_leaks_behind_result(ptr dereferenceable(1) captures(none) %p) {
  store ptr %p, ptr @pg
  ret i32 1
}

define i32 @tgt_leaks_behind_result(ptr dereferenceable(1) captures(none) %p) {
  ret i32 0
}

define void @src_tail_copy(ptr %p) {
  %a = alloca i32
  store i32 1, ptr %a
  tail call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 4, i1 false)
  ret void
}

define void @tgt_tail_copy(ptr %p) {
  %a = alloca i32
  tail call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 4, i1 false)
  ret void
}
