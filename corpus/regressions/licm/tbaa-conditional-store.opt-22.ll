; verify-pass case, format 1
; command: verify-pass licm %s --opt opt-22
; expect: refuted
; kind: wrong-value
; reason: the target returns 3 where the source returns 55
; witness: w1/a,i1:0,i32:0
; known: a fault of LLVM 22
; note: Promotion trusts the TBAA tag of a store that never runs, then writes the stale value back unconditionally at the exit.

define i32 @overlay(i1 noundef %as.float, i32 noundef %n) {
entry:
  %box = alloca [2 x i32], align 4
  store i32 3, ptr %box, align 4, !tbaa !0
  br label %head

head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  br i1 %as.float, label %fp, label %int

fp:
  %f = load float, ptr %box, align 4, !tbaa !1
  %f2 = fneg float %f
  store float %f2, ptr %box, align 4, !tbaa !1
  br label %tail

int:
  %off = and i32 %i, 1
  %at = getelementptr i32, ptr %box, i32 %off
  store i32 55, ptr %at, align 4, !tbaa !0
  br label %tail

tail:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %head, label %done

done:
  %r = load i32, ptr %box, align 4, !tbaa !0
  ret i32 %r
}

!0 = !{!2, !2, i64 0}
!1 = !{!3, !3, i64 0}
!2 = !{!"word", !4, i64 0}
!3 = !{!"real", !4, i64 0}
!4 = !{!"root"}
