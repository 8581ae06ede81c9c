; RUN: verify-pass opt indvars %s -o %t && FileCheck %s <%t && opt-22 -disable-output %t
; RUN: verify-pass indvars %s --engine lockstep,concrete --accept tested
; RUN: verify-pass opt 'indvars<exit-values=never>' %s | FileCheck %s --check-prefix NEVER
; RUN: verify-pass opt 'indvars<exit-values=always>' %s | FileCheck %s --check-prefix ALWAYS
; RUN: verify-pass 'indvars<exit-values=always>' %s --engine lockstep,concrete --accept tested

target datalayout = "e-n8:16:32:64"

declare void @use(i32)
declare void @flag(i1)

; CHECK-LABEL: @counter(
; CHECK: ret i32 %n
; NEVER-LABEL: @counter(
; NEVER: ret i32 %next.lcssa
define i32 @counter(i32 noundef %n) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
skip:
  ret i32 0
}

; CHECK-LABEL: @triangle(
; CHECK: br i1 false, label %loop
; CHECK: ret i32 4950
define i32 @triangle() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %sum.next = add i32 %sum, %i
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret i32 %sum.next
}

; The loop is left with nothing to do, which is worth any price.
; CHECK-LABEL: @squares(
; CHECK-NOT: phi
; CHECK: br i1 false, label %loop
define i8 @squares(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i8 [ 0, %entry ], [ %sum.next, %loop ]
  %square = mul i8 %i, %i
  %sum.next = add i8 %sum, %square
  %next = add i8 %i, 1
  %more = icmp ne i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %sum.next
}

; CHECK-LABEL: @costly(
; CHECK: ret i32 %sum.next.lcssa
; ALWAYS-LABEL: @costly(
; ALWAYS-NOT: lcssa
; ALWAYS: lshr i33
define i32 @costly(i32 noundef %n) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %sum = phi i32 [ 0, %before ], [ %sum.next, %loop ]
  %sum.next = add i32 %sum, %i
  call void @use(i32 %sum.next)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %sum.next
skip:
  ret i32 0
}

; With no second iteration the result is 7, even if the step is poison.
; CHECK-LABEL: @poison_step(
; CHECK: ret i32 %sum.lcssa
define i32 @poison_step(i32 %s, i32 noundef %n) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %sum = phi i32 [ 7, %before ], [ %sum.next, %loop ]
  %sum.next = add i32 %sum, %s
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %sum
skip:
  ret i32 0
}

; CHECK-LABEL: @poison_step_frozen(
; CHECK: freeze i32 %s
; CHECK-NOT: lcssa
; CHECK: ret i32
define i32 @poison_step_frozen(i32 noundef %a, i32 noundef %n) {
entry:
  %s = shl i32 1, %a
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %sum = phi i32 [ 7, %before ], [ %sum.next, %loop ]
  %sum.next = add i32 %sum, %s
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %sum
skip:
  ret i32 0
}

; CHECK-LABEL: @geometric(
; CHECK: ret i32 2187
define i32 @geometric() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %next = mul i32 %i, 3
  %more = icmp ult i32 %next, 1000
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

; CHECK-LABEL: @odd_step(
; CHECK: ret i8 -2
define i8 @odd_step() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 3
  %more = icmp ne i8 %next, 1
  br i1 %more, label %loop, label %done
done:
  ret i8 %i
}

; CHECK-LABEL: @pointer(
; CHECK: ret ptr %at.next.lcssa
; ALWAYS-LABEL: @pointer(
; ALWAYS: getelementptr i8, ptr %p, i64 12
define ptr @pointer(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = phi ptr [ %p, %entry ], [ %at.next, %loop ]
  store i32 0, ptr %at
  %at.next = getelementptr i32, ptr %at, i64 1
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret ptr %at.next
}

; The other exit has no count.
; CHECK-LABEL: @one_exit_counted(
; CHECK: %r = phi i32 [ %i, %loop ], [ 10, %latch ]
define i32 @one_exit_counted(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %stop = load volatile i1, ptr %p
  br i1 %stop, label %done, label %latch
latch:
  %next = add i32 %i, 2
  %more = icmp ult i32 %next, 9
  br i1 %more, label %loop, label %done
done:
  %r = phi i32 [ %i, %loop ], [ %next, %latch ]
  ret i32 %r
}

; CHECK-LABEL: @nest(
; CHECK: ret i32 10
define i32 @nest() {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %k = phi i32 [ 0, %outer ], [ %k.next, %inner ]
  %k.next = add i32 %k, 1
  %again = icmp sle i32 %k.next, %i
  br i1 %again, label %inner, label %latch
latch:
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, 10
  br i1 %more, label %outer, label %done
done:
  ret i32 %k.next
}

declare i32 @effect(i32)

; The chain is longer than the walk over users has room for.
; CHECK-LABEL: @long_chain_of_effects(
; CHECK: %v0.lcssa = phi i32 [ %v0, %loop ]
define i32 @long_chain_of_effects(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v0 = mul i32 %i, %n
  %v1 = call i32 @effect(i32 %v0)
  %v2 = call i32 @effect(i32 %v1)
  %v3 = call i32 @effect(i32 %v2)
  %v4 = call i32 @effect(i32 %v3)
  %v5 = call i32 @effect(i32 %v4)
  %v6 = call i32 @effect(i32 %v5)
  %v7 = call i32 @effect(i32 %v6)
  %v8 = call i32 @effect(i32 %v7)
  %v9 = call i32 @effect(i32 %v8)
  %v10 = call i32 @effect(i32 %v9)
  %v11 = call i32 @effect(i32 %v10)
  %v12 = call i32 @effect(i32 %v11)
  %v13 = call i32 @effect(i32 %v12)
  %v14 = call i32 @effect(i32 %v13)
  %v15 = call i32 @effect(i32 %v14)
  %v16 = call i32 @effect(i32 %v15)
  %v17 = call i32 @effect(i32 %v16)
  %v18 = call i32 @effect(i32 %v17)
  %v19 = call i32 @effect(i32 %v18)
  %v20 = call i32 @effect(i32 %v19)
  %v21 = call i32 @effect(i32 %v20)
  %v22 = call i32 @effect(i32 %v21)
  %v23 = call i32 @effect(i32 %v22)
  %v24 = call i32 @effect(i32 %v23)
  %v25 = call i32 @effect(i32 %v24)
  %v26 = call i32 @effect(i32 %v25)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %v0
}
