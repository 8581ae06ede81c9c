; The Language Reference does not say what llvm.loop.mustprogress on one of two latches means.
; A pair that depends on it is neither proved nor refuted.
; RUN: not verify-pass compare %s --engine cross-check --budget 20 --timeout 600 --json >%t.jsonl
; RUN: jq -r '[.function, .verdict] | join(" ")' %t.jsonl | FileCheck %s
; CHECK:      src_deleted {{unknown|tested|bounded}}
; CHECK-NEXT: src_completed {{unknown|tested|bounded}}
; CHECK-NEXT: src_added {{unknown|tested|bounded}}
; CHECK-NEXT: src_moved {{unknown|tested|bounded}}
; CHECK-NEXT: src_kept proved
; CHECK-NEXT: src_halved proved
; CHECK-NEXT: src_unmarked refuted

define void @src_deleted(i1 noundef %a, i1 noundef %b) {
entry:
  br label %loop
loop:
  br i1 %a, label %first, label %second
first:
  br label %loop, !llvm.loop !0
second:
  br i1 %b, label %loop, label %exit
exit:
  ret void
}

define void @tgt_deleted(i1 noundef %a, i1 noundef %b) {
  ret void
}

define void @src_completed(i1 noundef %a, i1 noundef %b) {
entry:
  br label %loop
loop:
  br i1 %a, label %first, label %second
first:
  br label %loop, !llvm.loop !0
second:
  br i1 %b, label %loop, label %exit
exit:
  ret void
}

define void @tgt_completed(i1 noundef %a, i1 noundef %b) {
entry:
  br label %loop
loop:
  br i1 %a, label %first, label %second
first:
  br label %loop, !llvm.loop !0
second:
  br i1 %b, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

define void @src_added(i1 noundef %a, i1 noundef %b) {
entry:
  br label %loop
loop:
  br i1 %a, label %first, label %second
first:
  br label %loop
second:
  br i1 %b, label %loop, label %exit
exit:
  ret void
}

define void @tgt_added(i1 noundef %a, i1 noundef %b) {
entry:
  br label %loop
loop:
  br i1 %a, label %first, label %second
first:
  br label %loop, !llvm.loop !0
second:
  br i1 %b, label %loop, label %exit
exit:
  ret void
}

define void @src_moved(i1 noundef %a, i1 noundef %b) {
entry:
  br label %loop
loop:
  br i1 %a, label %first, label %second
first:
  br label %loop
second:
  br i1 %b, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

define void @tgt_moved(i1 noundef %a, i1 noundef %b) {
entry:
  br label %loop
loop:
  br i1 %a, label %first, label %second
first:
  br label %loop, !llvm.loop !0
second:
  br i1 %b, label %loop, label %exit
exit:
  ret void
}

define void @src_kept(i1 noundef %a, i1 noundef %b) {
entry:
  br label %loop
loop:
  br i1 %a, label %first, label %second
first:
  br label %loop, !llvm.loop !0
second:
  br i1 %b, label %loop, label %exit
exit:
  ret void
}

define void @tgt_kept(i1 noundef %a, i1 noundef %b) {
entry:
  br label %before
before:
  br label %loop
loop:
  br i1 %a, label %first, label %second
first:
  br label %loop, !llvm.loop !0
second:
  br i1 %b, label %loop, label %exit
exit:
  ret void
}

define void @src_halved(i1 noundef %a, i1 noundef %b) {
entry:
  br label %loop
loop:
  br i1 %a, label %first, label %second
first:
  br label %loop, !llvm.loop !0
second:
  br i1 %b, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

define void @tgt_halved(i1 noundef %a, i1 noundef %b) {
entry:
  br label %loop
loop:
  br i1 %a, label %first, label %second
first:
  br label %loop, !llvm.loop !0
second:
  br i1 %b, label %loop, label %exit
exit:
  ret void
}

define void @src_unmarked(i1 noundef %a, i1 noundef %b) {
entry:
  br label %loop
loop:
  br i1 %a, label %first, label %second
first:
  br label %loop
second:
  br i1 %b, label %loop, label %exit
exit:
  ret void
}

define void @tgt_unmarked(i1 noundef %a, i1 noundef %b) {
entry:
  br label %loop
loop:
  br i1 %a, label %first, label %second
first:
  br label %loop, !llvm.loop !0
second:
  br i1 %b, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
