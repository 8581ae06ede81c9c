; The result of a callbr is there on its indirect edges too.
; RUN: verify-pass opt lcssa %s -o %t && FileCheck %s <%t && opt-22 -disable-output %t
; RUN: verify-pass lcssa %s

; CHECK-LABEL: @one_exit(
; CHECK: %v.lcssa = phi i32 [ %v, %loop ]
; CHECK-NEXT: ret i32 %v.lcssa
define i32 @one_exit() {
entry:
  br label %loop
loop:
  %v = callbr i32 asm "", "=r,!i"() to label %latch [label %exit]
latch:
  br label %loop
exit:
  ret i32 %v
}

; CHECK-LABEL: @two_exits(
; CHECK: [[EARLY:%.*]] = phi i32 [ %v, %loop ]
; CHECK: [[LATE:%.*]] = phi i32 [ %v, %latch ]
; CHECK: phi i32 [ [[EARLY]], %early ], [ [[LATE]], %late ]
define i32 @two_exits(i1 %c) {
entry:
  br label %loop
loop:
  %v = callbr i32 asm "", "=r,!i"() to label %latch [label %early]
latch:
  br i1 %c, label %loop, label %late
early:
  br label %join
late:
  br label %join
join:
  ret i32 %v
}
