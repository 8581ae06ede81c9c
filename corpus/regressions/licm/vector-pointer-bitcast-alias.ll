; verify-pass case, format 1
; command: verify-pass licm %s
; expect: proved
; note: LLVM 16 miscompiles this. Alias analysis looks through a bitcast from <1 x ptr> and declares the pointer distinct from a global, so a load is hoisted over a store to it.

@counter = global i32 10
define i32 @sum_via_lane(<1 x ptr> noundef %lane) {
entry:
  %p = bitcast <1 x ptr> %lane to ptr
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %t = phi i32 [ 0, %entry ], [ %t.next, %loop ]
  store i32 %i, ptr @counter, align 4
  %v = load i32, ptr %p, align 4
  %t.next = add i32 %t, %v
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 3
  br i1 %more, label %loop, label %done
done:
  ret i32 %t.next
}
