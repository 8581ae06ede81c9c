; A function with a call that no statepoint can express keeps its plain calls, and is counted.
; RUN: verify-pass opt rewrite-statepoints-for-gc --stats %s -o %t 2>&1 | FileCheck %s --check-prefix=STATS
; RUN: FileCheck %s --implicit-check-not=gc.statepoint < %t
; RUN: opt-22 -passes=verify -disable-output %t
; STATS: 2 {{.*}}functions left alone

declare i32 @format(...)
declare void @collect()
declare i32 @personality()

; CHECK: call i32 (...) @format()
define i32 @variadic_result() gc "statepoint-example" {
  %r = call i32 (...) @format()
  ret i32 %r
}

; CHECK: invoke void @collect()
define void @pad_is_no_token(ptr addrspace(1) %a) gc "statepoint-example" personality ptr @personality {
  invoke void @collect() to label %done unwind label %failed
done:
  ret void
failed:
  %exception = landingpad { ptr, i32 } cleanup
  store i8 0, ptr addrspace(1) %a
  resume { ptr, i32 } %exception
}
