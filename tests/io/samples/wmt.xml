<dataset id="x"><doc id="d"><src lang="zh"><p><seg id="1">门开了。</seg><seg id="2">灯灭了。</seg></p></src>
<ref lang="en" translator="A"><p><seg id="2">The light went out.</seg><seg id="1">The door opened.</seg></p></ref>
</doc></dataset>
