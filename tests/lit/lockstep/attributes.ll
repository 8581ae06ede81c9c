; The target may add an attribute that its own text shows to hold, and no other.
; RUN: %exits 3 verify-pass compare %s --engine lockstep --json | FileCheck %s

@g = global i32 0
declare void @step()

; CHECK: "src_evident"{{.*}}"proved"
define ptr @src_evident(ptr %in, ptr %out, ptr noundef %same) {
  %v = load i32, ptr %in
  store i32 %v, ptr %out
  ret ptr %same
}
define noundef ptr @tgt_evident(ptr readonly captures(none) %in, ptr writeonly captures(none) %out, ptr noundef readnone returned captures(ret: address, provenance) %same) mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) {
  %v = load i32, ptr %in
  store i32 %v, ptr %out
  ret ptr %same
}

; CHECK: "src_global"{{.*}}"unknown"{{.*}}'memory'
define i32 @src_global(i1 %c, ptr %p) {
  %from = select i1 %c, ptr %p, ptr @g
  %v = load i32, ptr %from
  ret i32 %v
}
define i32 @tgt_global(i1 %c, ptr %p) memory(argmem: read) {
  %from = select i1 %c, ptr %p, ptr @g
  %v = load i32, ptr %from
  ret i32 %v
}

; CHECK: "src_call"{{.*}}"unknown"{{.*}}'nounwind'
define void @src_call() {
  call void @step()
  ret void
}
define void @tgt_call() nounwind {
  call void @step()
  ret void
}

; CHECK: "src_loop"{{.*}}"unknown"{{.*}}'willreturn'
define void @src_loop() {
entry:
  br label %spin
spin:
  br label %spin
}
define void @tgt_loop() willreturn {
entry:
  br label %spin
spin:
  br label %spin
}

; CHECK: "src_stored"{{.*}}"unknown"{{.*}}'captures'
define void @src_stored(ptr %p, ptr %cell) {
  store ptr %p, ptr %cell
  ret void
}
define void @tgt_stored(ptr captures(none) %p, ptr %cell) {
  store ptr %p, ptr %cell
  ret void
}

; CHECK: "src_written"{{.*}}"unknown"{{.*}}'readonly'
define void @src_written(ptr %p) {
  %at = getelementptr i8, ptr %p, i64 1
  store i8 0, ptr %at
  ret void
}
define void @tgt_written(ptr readonly %p) {
  %at = getelementptr i8, ptr %p, i64 1
  store i8 0, ptr %at
  ret void
}

; CHECK: "src_result"{{.*}}"unknown"{{.*}}'noundef'
define i32 @src_result(i32 %x) {
  ret i32 %x
}
define noundef i32 @tgt_result(i32 %x) {
  ret i32 %x
}
