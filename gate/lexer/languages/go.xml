<lexer>
  <config>
    <name>Go</name>
    <dot_all>true</dot_all>
  </config>
  <rules>
    <state name="root">
      <rule pattern="//[^\n]*|/\*.*?\*/"><token type="Comment"/></rule>
      <rule pattern="`[^`]*`|&#34;(\\.|[^&#34;\\\n])*&#34;|'(\\.|[^'\\\n])*'"><token type="LiteralString"/></rule>
      <rule pattern="[^/`&#34;']+|."><token type="Text"/></rule>
    </state>
  </rules>
</lexer>
